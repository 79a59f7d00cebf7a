package gitlab

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/markdown"
	"belfry/app/model"
)

type listedNote struct {
	ID           int64      `json:"id"`
	Body         string     `json:"body"`
	Author       user       `json:"author"`
	System       bool       `json:"system"`
	Internal     bool       `json:"internal"`
	Confidential bool       `json:"confidential"` // the older name for Internal
	CreatedAt    forge.Time `json:"created_at"`
	Position     position   `json:"position"`
}

// position is the place of a note on a diff. A line that was removed has only its old number.
type position struct {
	Path    string `json:"new_path"`
	NewLine int64  `json:"new_line"`
	OldLine int64  `json:"old_line"`
}

func (p position) place() model.LinePlace {
	return model.LinePlace{Path: p.Path, Line: cmp.Or(p.NewLine, p.OldLine)}
}

// System notes are the API's only record of who requested a review, assigned someone, pushed or
// gave a verdict, and when. GitLab writes them in English whatever the reader's language.
var (
	notedVerdicts = map[string]model.Verdict{
		"approved this merge request": model.Approved,
		"requested changes":           model.ChangesRequested,
		"left review comments":        model.Commented,
	}
	notedActions = map[string]forge.Action{
		"assigned to":                forge.Assigned,
		"requested review from":      forge.ReviewRequested,
		"removed review request for": forge.ReviewWithdrawn,
		"reset approvals from":       forge.ReviewDismissed,
	}
	// A note may hold two clauses: "requested review from @a and @b and removed review request for @c".
	clause = regexp.MustCompile(`^(assigned to|requested review from|removed review request for|reset approvals from) ((?:@[\w.-]+(?:, and |, | and )?)+)`)
	handle = regexp.MustCompile(`@([\w.-]+)`)

	addedCommits = regexp.MustCompile(`^added \d+ commits?\b`)
	// The link that ends such a note compares the new head with the one before it.
	formerHead  = regexp.MustCompile(`start_sha=(\w+)[^()\s]*\)\s*$`)
	joinedTrain = regexp.MustCompile(`^(started a|added this merge request to the) \[?merge train`)
	leftTrain   = regexp.MustCompile(`(?s)^(?:removed|aborted) this merge request from the \[?merge train(?:\]\(\S*\))?(?: because (.*))?`)
	link        = regexp.MustCompile(`\[([^\]]*)\]\(\S*\)`)
)

const (
	markedReady = "marked this merge request as **ready**"
	unapproved  = "unapproved this merge request"
)

// notedChanges gives what a thread's notes say, which are oldest first.
func notedChanges(thread forge.Thread, notes []listedNote) []forge.Change {
	var changes []forge.Change
	known := slices.Concat(thread.Assignees, thread.Reviewers, forge.Map(notes, func(n listedNote) forge.Person { return n.Author.person() }))
	for _, note := range notes {
		changes = append(changes, note.changes(thread, known)...)
	}
	var current []forge.Change
	head, hasLaterVerdict := thread.HeadSHA, map[string]bool{}
	for _, c := range slices.Backward(changes) {
		switch {
		case c.Action == forge.HeadMoved && c.Push.Before != "":
			head = c.Push.Before
		case c.Action == forge.Reviewed:
			c.Note.SHA = head
			hasLaterVerdict[c.Actor.Login] = hasLaterVerdict[c.Actor.Login] || c.Verdict != model.Commented
		case c.Action == forge.ReviewDismissed && hasLaterVerdict[c.People[0].Login]:
			// The later verdict replaces the dismissed one anyway. Its webhook may have dated
			// it before this note, and then the dismissal would fall on it too.
			continue
		}
		current = append(current, c)
	}
	slices.Reverse(current)
	return current
}

func (n listedNote) changes(thread forge.Thread, known []forge.Person) []forge.Change {
	c := forge.Change{Actor: n.Author.person(), At: n.CreatedAt.Time}
	switch verdict, isVerdict := notedVerdicts[n.Body]; {
	case !n.System:
		c = n.comment(thread)
	case isVerdict:
		c.Action, c.Verdict, c.Note.ID = forge.Reviewed, verdict, n.ID
	case n.Body == unapproved:
		c.Action, c.People = forge.ReviewDismissed, []forge.Person{c.Actor}
	case n.Body == markedReady:
		c.Action = forge.Readied
	case addedCommits.MatchString(n.Body):
		c.Action = forge.HeadMoved
		if match := formerHead.FindStringSubmatch(n.Body); match != nil {
			c.Push.Before = forge.CommitOrNone(match[1])
		}
	case joinedTrain.MatchString(n.Body):
		c.Action = forge.Enqueued
	case leftTrain.MatchString(n.Body):
		c = dequeued(c, leftTrain.FindStringSubmatch(n.Body)[1])
	default:
		return changesPerPerson(c, n.Body, known)
	}
	return []forge.Change{c}
}

// comment is dated as its webhook is, since a comment that has moved is known again by its author and date.
func (n listedNote) comment(thread forge.Thread) forge.Change {
	return forge.Change{Action: forge.Commented, Actor: n.Author.person(), At: wholeSecond(n.CreatedAt), Note: forge.Note{
		ID: n.ID, URL: fmt.Sprintf("%s#note_%d", thread.URL, n.ID), Body: n.Body, Mentions: markdown.Mentions(n.Body), IsInternal: n.Internal || n.Confidential,
		Place: n.Position.place(),
	}}
}

// dequeued is a merge request leaving its train. Without a reason, the note's author removed it. With one,
// GitLab did, but wrote the note in the name of whoever had added it, who must hear of that too.
func dequeued(c forge.Change, reason string) forge.Change {
	c.Action = forge.Dequeued
	if reason == "" {
		c.Cause = c.Actor.Login + " removed it"
		return c
	}
	reason, _, _ = strings.Cut(reason, "[Learn more]")
	c.Actor, c.Cause = forge.Person{}, strings.TrimRight(link.ReplaceAllString(reason, "$1"), ". \n")
	return c
}

// changesPerPerson gives one change for each person in a system note. Those who
// are not on the thread and have written nothing there are known only by their login.
func changesPerPerson(c forge.Change, body string, known []forge.Person) []forge.Change {
	var changes []forge.Change
	for match := clause.FindStringSubmatch(body); match != nil; match = clause.FindStringSubmatch(body) {
		body = body[len(match[0]):]
		c.Action = notedActions[match[1]]
		for _, name := range handle.FindAllStringSubmatch(match[2], -1) {
			c.People = []forge.Person{{Login: name[1]}}
			if i := slices.IndexFunc(known, func(p forge.Person) bool { return strings.EqualFold(p.Login, name[1]) }); i >= 0 {
				c.People[0] = known[i]
			}
			changes = append(changes, c)
		}
	}
	return changes
}
