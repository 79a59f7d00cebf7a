package inbox

import (
	"cmp"
	"maps"
	"slices"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// trial tries a rule on past events, oldest first, and counts what it would have done.
type trial struct {
	model.RulePreview
	rule *rules.Rule  // points into list
	list []rules.Rule // all of the person's, in order
	// alone holds only the rule, and spares nothing, so it tells whether the rule matches.
	alone   []rules.Rule
	threads map[model.ThreadID]model.PreviewedThread
	// lacking has the newest event of each pull request whose paths could change the result.
	lacking map[model.ThreadID]model.EventID
}

func newTrial(rule rules.Rule, others []rules.Rule) *trial {
	t := &trial{
		list: slices.Insert(others, int(rule.Position-1), rule), alone: []rules.Rule{rule},
		threads: map[model.ThreadID]model.PreviewedThread{}, lacking: map[model.ThreadID]model.EventID{},
	}
	t.Rule, t.rule, t.alone[0].IsEvenAddressed = rule.Rule, &t.list[rule.Position-1], true
	return t
}

func (t *trial) decides() bool { return t.Rule.Action != "" && t.Rule.Action != model.Follow }

func (t *trial) try(facts *filter.Facts, past db.PastEvent) {
	n, isNew := past.Notification, past.Reason == 0
	if isNew {
		n.Reason = model.ReasonWatching
	}
	subject := facts.OfEvent(n.Event).For(n.Recipient)
	switch {
	case t.decides():
		t.tryDeciding(subject, n)
	case n.Event.IsEcho && !n.IsAddressed:
		t.tryFollowedLate(subject, n)
	case t.Rule.Action == "" && !isNew && t.rule.Terms.Shows(subject), t.follows(subject, past):
		t.Matched++
		t.actOn(n, isNew)
	}
}

func (t *trial) tryDeciding(subject filter.Subject, n model.Notification) {
	if match, _ := rules.Deciding(t.alone, subject, n.IsAddressed); match == nil {
		return
	}
	if t.Matched++; n.IsAddressed && !t.rule.IsEvenAddressed {
		t.Spared++
		return
	}
	decider, needsPaths := rules.Deciding(t.list, subject, n.IsAddressed)
	if needsPaths {
		t.lacksPaths(n.Event)
	}
	if decider != t.rule {
		t.TakenEarlier++
		return
	}
	t.Decided++
	t.actOn(n, false)
}

// tryFollowedLate takes an echo that one of their follow rules brought. If the event that it repeats has been counted, that was not new to them.
func (t *trial) tryFollowedLate(subject filter.Subject, n model.Notification) {
	if thread := t.threads[n.Event.Thread.ID]; thread.New > 0 {
		thread.New--
		t.New--
		t.threads[n.Event.Thread.ID] = thread
	} else if match, _ := rules.Following(t.alone, subject, n.Event.Details.IsOnDraft); match != nil {
		t.Matched++
		t.actOn(n, false)
	}
}

func (t *trial) follows(subject filter.Subject, past db.PastEvent) bool {
	event := past.Event
	// What their own token told them first is counted as that token's event.
	omission, _ := past.Omissions.Of([]model.PersonID{model.PersonID(past.UserID)})
	if !rules.ReachesFollowers(event) || omission.Obstacle == model.ObstacleToldByToken {
		return false
	}
	if _, isTold := t.threads[event.Thread.ID]; rules.ReachOf(event) == rules.AlreadyTold && !isTold && past.Reason == 0 {
		return false
	}
	match, _ := rules.Following(t.alone, subject, event.Details.IsOnDraft)
	return match != nil
}

func (t *trial) actOn(n model.Notification, isNew bool) {
	thread := t.threads[n.Event.Thread.ID]
	thread.Notification = n
	if thread.Count++; isNew {
		thread.New++
		t.New++
	}
	t.threads[n.Event.Thread.ID] = thread
}

func (t *trial) lacksPaths(event model.Event) {
	t.lacking[event.Thread.ID] = max(t.lacking[event.Thread.ID], event.ID)
}

func (t *trial) result() model.RulePreview {
	t.Threads = slices.SortedFunc(maps.Values(t.threads), func(a, b model.PreviewedThread) int { return cmp.Compare(b.Event.ID, a.Event.ID) })
	return t.RulePreview
}
