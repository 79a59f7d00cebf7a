package activity

import (
	"fmt"
	"slices"

	"belfry/app/filter"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/rules"
)

// ruler applies everyone's rules to what happens on one thread.
type ruler struct {
	Action
	book  *notify.RuleBook
	facts *filter.Facts // nil if nobody has a rule
}

func (a Action) rulerOf(thread model.Thread) (r ruler, err error) {
	r.Action = a
	if r.book, err = a.activity.notifier.RuleBook(a.ctx, a.tx); err != nil || r.book.IsEmpty() {
		return r, err
	}
	r.facts, err = a.tx.Facts(a.ctx, thread)
	return r, model.Wrap(err, "read the facts of thread %d", thread.ID)
}

// rulings asks the recipients' rules about a stored event. If a rule or a saved view needs paths that are not current, it has them read.
func (r ruler) rulings(event model.Event, recipients []model.Recipient) (rules.Rulings, error) {
	if r.facts == nil {
		return nil, nil
	}
	rulings, subject := rules.Rulings{}, r.facts.OfEvent(event)
	var undecided []model.Recipient
	var isWantedByView bool
	for _, to := range recipients {
		own, theirs := r.book.Of(to.UserID), subject.For(to)
		rule, needsPaths := rules.Deciding(own.Rules, theirs, to.IsAddressed)
		if needsPaths {
			undecided = append(undecided, to)
		}
		if rule != nil {
			rulings[to.UserID] = rules.Ruling{Rule: rule}
		}
		isWantedByView = isWantedByView || slices.ContainsFunc(own.PathViews, func(view filter.Filter) bool { return view.Match(&theirs) == filter.Maybe })
	}
	if len(undecided) == 0 && isWantedByView {
		_, err := r.tx.WantPaths(r.ctx, event.Thread)
		return rulings, model.Wrap(err, "ask for the paths of thread %d", event.Thread.ID)
	}
	if len(undecided) == 0 {
		return rulings, nil
	}
	areComing, err := r.wantPathsForEvent(event)
	for _, to := range undecided {
		rulings[to.UserID] = rules.RulingOn(r.book.Of(to.UserID).Rules, subject.For(to), to.IsAddressed, areComing)
	}
	return rulings, err
}

// fileLines puts an event in its recipients' inboxes, or in Done where a rule says so.
func (r ruler) fileLines(event model.Event, recipients []model.Recipient, rulings rules.Rulings) error {
	var inDone []model.Recipient
	inInbox := make([]model.Recipient, 0, len(recipients))
	for _, to := range recipients {
		if rulings[to.UserID].SendsToDone() {
			inDone = append(inDone, to)
		} else {
			inInbox = append(inInbox, to)
		}
	}
	if err := r.tx.Notify(r.ctx, event, inInbox); err != nil {
		return fmt.Errorf("write the inbox lines for event %d: %w", event.ID, err)
	}
	if err := r.tx.NotifyInDone(r.ctx, event, inDone); err != nil {
		return fmt.Errorf("write the lines in Done for event %d: %w", event.ID, err)
	}
	return r.sendToDone(event, inDone, rulings)
}

func (r ruler) sendToDone(event model.Event, recipients []model.Recipient, rulings rules.Rulings) error {
	users := map[rules.DoneScope][]model.UserID{}
	for _, to := range recipients {
		scope := rulings[to.UserID].Rule.DoneScope()
		users[scope] = append(users[scope], to.UserID)
	}
	for scope, users := range users {
		if err := r.tx.SendToDone(r.ctx, event, users, scope); err != nil {
			return fmt.Errorf("send event %d to Done: %w", event.ID, err)
		}
	}
	return nil
}
