package forgetest

import (
	"cmp"
	"slices"
	"time"

	"belfry/app/model"
)

type eventKind int

// The kinds of event on an issue or a pull request, with the fields that each sets.
const (
	opened     eventKind = iota // body
	asked                       // person or team
	withdrew                    // person
	assigned                    // person
	commented                   // body
	reviewed                    // verdict, body, line
	closed                      // isMerge, wasQueued
	unassigned                  // person
	reopened
	labeled   // label
	unlabeled // label
	readied
	drafted   // it became a draft again
	pushed    // before
	dismissed // person (the reviewer), subject (the review)
	enqueued
	dequeued       // because its checks failed
	movedAway      // the last event of an issue that has a movedTo
	movedHere      // follows the copied events of an issue that has a movedFrom
	commentDeleted // subject (the comment). Neither stays among the thread's events
	threadDeleted
)

var eventFeatures = map[eventKind]Feature{
	unassigned: Unassigning, reopened: Reopening, labeled: Labels, unlabeled: Labels, readied: Drafts, drafted: Drafts,
	pushed: PullPushes, dismissed: Dismissals, enqueued: MergeQueue, dequeued: MergeQueue, movedAway: Moves, movedHere: Moves,
	commentDeleted: CommentDeletion, threadDeleted: PullDeletion,
}

type event struct {
	id        int64
	kind      eventKind
	at        time.Time
	actor     string
	sha       string // a pull request's head just after the event, or the commit that a review names
	before    string // its head before a push
	person    string
	team      *team
	body      string
	verdict   model.Verdict
	line      string          // a review's comment on a line
	place     model.LinePlace // of that comment, or of one of GitLab's
	label     string
	subject   *event
	isMerge   bool
	wasQueued bool // the merge took it out of the merge queue
}

// lineID keeps the ids of line comments apart from those of reviews.
func (e event) lineID() int64 { return e.id + 1_000_000 }

func (e event) linePlace() model.LinePlace {
	return cmp.Or(e.place, model.LinePlace{Path: "main.go", Line: 1})
}

// record adds an event, lets alter change the thread, and tells the hooks.
func (t *Thread) record(e event, alter func()) *Thread {
	t.repo.org.f.act(t.repo.org, func() []webhook { return t.add(e, alter) })
	return t
}

func (t *Thread) add(e event, alter func()) []webhook {
	f := t.repo.org.f
	alter()
	e.id, e.at = f.nextID(), f.second()
	if t.isPull {
		e.sha = cmp.Or(e.sha, t.head.SHA)
	}
	// A forge need not date a thread anew when one of its comments is deleted.
	if e.kind != commentDeleted {
		t.events, t.editedAt = append(t.events, e), e.at
	}
	f.notify(t, e)
	if feature, isOptional := eventFeatures[e.kind]; isOptional && !f.Tells(feature, ByWebhook) {
		return nil
	}
	return f.dialect.webhooks(t, e)
}

func (t *Thread) updatedAt() time.Time { return t.editedAt }

func (t *Thread) eventsOf(kinds ...eventKind) []event {
	return filter(t.events, func(e event) bool { return slices.Contains(kinds, e.kind) })
}

// last is the latest event of a kind. There must be one.
func (t *Thread) last(kind eventKind) event {
	events := t.eventsOf(kind)
	return events[len(events)-1]
}

// lastBy is someone's latest event of a kind. There must be one.
func (t *Thread) lastBy(kind eventKind, actor string) *event {
	defer t.repo.org.f.lock()()
	events := filter(t.eventsOf(kind), func(e event) bool { return e.actor == actor })
	return &events[len(events)-1]
}

// isDismissed tells whether a review has been dismissed since.
func (t *Thread) isDismissed(review event) bool {
	return slices.ContainsFunc(t.eventsOf(dismissed), func(e event) bool { return e.subject.id == review.id })
}

func lastUpdatedFirst(a, b *Thread) int { return b.updatedAt().Compare(a.updatedAt()) }

func (t *Thread) author() string { return t.events[0].actor }

// participants are the author, and all who have commented or reviewed.
func (t *Thread) participants() []string {
	return model.Map(t.eventsOf(opened, commented, reviewed), func(e event) string { return e.actor })
}
