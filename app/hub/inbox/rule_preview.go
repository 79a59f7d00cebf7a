package inbox

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"belfry/app/filter"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// A preview searches this many of the newest events in SQL, and tries the rule on the newest of those that may match.
const (
	maxSearchedEvents = 1_000_000
	maxTriedEvents    = 2000
)

// PreviewRule says what a rule would have done lately: a new one, or the one with the id as the input would change it.
// A new one needs no action. It then gives all that the filter matches.
func (s *Inboxes) PreviewRule(ctx context.Context, user model.User, id model.RuleID, in notify.RuleInput) (model.RulePreview, error) {
	t, err := s.trialOf(ctx, user, id, in)
	if err != nil {
		return model.RulePreview{}, err
	}
	view := db.PastView{UserID: user.ID, Terms: t.rule.Terms, WithFollowable: !t.decides()}
	events, err := s.pastEvents(ctx, &view, &t.RulePreview)
	if err != nil {
		return model.RulePreview{}, err
	}
	past := pastReader{q: s.db.Queries, facts: map[model.ThreadID]*filter.Facts{}, people: knownPeople{}}
	for _, event := range slices.Backward(events) {
		facts, err := past.complete(ctx, &event.Event)
		if db.Missing(err) { // It has been deleted meanwhile.
			continue
		}
		if err != nil {
			return model.RulePreview{}, fmt.Errorf("read the facts of event %d: %w", event.Event.ID, err)
		}
		t.try(facts, event)
	}
	err = s.wantPreviewPaths(ctx, view, t)
	return t.result(), err
}

func (s *Inboxes) trialOf(ctx context.Context, user model.User, id model.RuleID, in notify.RuleInput) (*trial, error) {
	stored, err := s.notifier.Rules(ctx, user)
	if err != nil {
		return nil, err
	}
	hasAction := in.Action != nil || id != 0
	if !hasAction { // Place needs one. A follow rule takes only some filters, and this action takes any.
		in.Action = new(string(model.SendAtOnce))
	}
	rule, others, err := in.Place(stored, id)
	if err != nil {
		return nil, err
	}
	if !hasAction {
		rule.Action = model.Follow // so that it also finds what has not reached them
	}
	t := newTrial(rules.RuleOf(rule), model.Map(others, rules.RuleOf))
	if !hasAction {
		t.Rule.Action = ""
	}
	return t, nil
}

// pastEvents sets how far back the view and the preview reach, and lists the view's events.
func (s *Inboxes) pastEvents(ctx context.Context, view *db.PastView, preview *model.RulePreview) ([]db.PastEvent, error) {
	const period = model.PreviewDays * 24 * time.Hour
	now := s.db.Now()
	since := now.Add(-min(period, s.cfg.HistoryRetention))
	floor, floorAt, err := s.db.PreviewFloor(ctx, since, maxSearchedEvents)
	if err != nil {
		return nil, fmt.Errorf("find the first event of a preview: %w", err)
	}
	view.After, view.Since = floor, max(since, floorAt)
	events, err := s.db.PastEvents(ctx, *view, maxTriedEvents+1)
	if err != nil {
		return nil, fmt.Errorf("list the past events of user %d: %w", view.UserID, err)
	}
	isCut := len(events) > maxTriedEvents
	if preview.Since = view.Since; isCut {
		view.After, events = events[maxTriedEvents].Event.ID, events[:maxTriedEvents]
		preview.Since = events[maxTriedEvents-1].Event.CreatedAt
	}
	preview.IsPartial = isCut || now.Sub(view.Since) < period
	return events, nil
}

// wantPreviewPaths asks for the paths that could change the preview, those of the newest pull requests first.
func (s *Inboxes) wantPreviewPaths(ctx context.Context, view db.PastView, t *trial) error {
	if view.LacksPaths = true; view.Terms.Uses(filter.Path) {
		events, err := s.db.PastEvents(ctx, view, maxTriedEvents)
		if err != nil {
			return fmt.Errorf("list the pull requests that lack paths: %w", err)
		}
		for _, event := range events {
			t.lacksPaths(event.Event)
		}
	}
	ids := slices.SortedFunc(maps.Keys(t.lacking), func(a, b model.ThreadID) int { return cmp.Compare(t.lacking[b], t.lacking[a]) })
	var pulls []model.Thread
	for _, id := range ids[:min(len(ids), maxPathReads)] {
		pull, err := db.OrZero(s.db.Thread(ctx, id))
		if err != nil {
			return fmt.Errorf("read thread %d: %w", id, err)
		}
		pulls = append(pulls, pull)
	}
	lack, err := s.wantNewPaths(ctx, pulls)
	t.Paths = model.LackOfPaths{Coming: lack.Coming, NotComing: len(ids) - lack.Coming}
	t.Paths.MayBeMore = lack.Coming > 0 && len(ids) > len(pulls)
	return err
}

// pastReader reads each thread and each person once.
type pastReader struct {
	q      *db.Queries
	facts  map[model.ThreadID]*filter.Facts
	people knownPeople
}

// complete gives an event its thread and its actor.
func (r pastReader) complete(ctx context.Context, event *model.Event) (facts *filter.Facts, err error) {
	if facts = r.facts[event.Thread.ID]; facts == nil {
		thread, err := r.q.Thread(ctx, event.Thread.ID)
		if err != nil {
			return nil, model.Wrap(err, "read its thread")
		}
		if facts, err = r.q.Facts(ctx, thread); err != nil {
			return nil, model.Wrap(err, "read thread %d", thread.ID)
		}
		r.facts[thread.ID] = facts
	}
	event.Thread = facts.Thread
	event.Actor, err = r.people.read(ctx, r.q, event.Actor.ID)
	return facts, err
}
