package activity

import (
	"fmt"

	"belfry/app/hub/notify"
	"belfry/app/hub/webhook"
	"belfry/app/model"
	"belfry/db"
)

// A forge's webhook does not say which paths a pull request changes. So an event is written to the
// inboxes without them, and the rules that ask about paths are asked again when those have been read.

// wantPathsForEvent has the paths of an event's pull request read, and the rules asked again then. It tells whether they are on their way.
func (a Action) wantPathsForEvent(event model.Event) (areComing bool, err error) {
	if areComing, err = a.tx.WantPaths(a.ctx, event.Thread); err == nil && areComing {
		err = a.tx.AwaitPathsFrom(a.ctx, event.ID, event.Thread.ID)
	}
	return areComing, model.Wrap(err, "ask for the paths of thread %d", event.Thread.ID)
}

// wantPathsForChange is wantPathsForEvent for a change that has no event.
func (a Action) wantPathsForChange(pull model.Thread) error {
	areComing, err := a.tx.WantPaths(a.ctx, pull)
	if err == nil && areComing {
		err = a.tx.MarkPathsAsNews(a.ctx, a.Actor.ID, pull.ID)
	}
	return model.Wrap(err, "ask for the paths of thread %d", pull.ID)
}

// ReceivePaths stores the paths that were read for a pull request, which is given as it was when the reading began.
// If its head or base has changed since, they are to be read again, and whatever waits for them keeps waiting.
func (a Action) ReceivePaths(read model.Thread, paths model.ChangedPaths) error {
	if err := a.tx.SavePaths(a.ctx, read, paths); err != nil {
		return fmt.Errorf("store the paths of thread %d: %w", read.ID, err)
	}
	pull, err := a.tx.Thread(a.ctx, read.ID)
	if err != nil {
		return fmt.Errorf("read thread %d: %w", read.ID, err)
	}
	if !pull.HasDiffOf(read) {
		return nil
	}
	return a.EndWaitForPaths(pull)
}

// EndWaitForPaths decides all that has waited for a pull request's paths, with those that are stored now.
func (a Action) EndWaitForPaths(pull model.Thread) error {
	read, err := db.OrZero(a.tx.PathReadOf(a.ctx, pull.ID))
	if err != nil {
		return fmt.Errorf("read what waits for the paths of thread %d: %w", pull.ID, err)
	}
	if err := a.tx.DeletePathRead(a.ctx, pull.ID); err != nil {
		return fmt.Errorf("end the reading of the paths of thread %d: %w", pull.ID, err)
	}
	if err := webhook.ReleaseAwaitingPaths(a.ctx, a.tx, pull); err != nil {
		return err
	}
	if err := notify.ReleaseAwaitingPaths(a.ctx, a.tx, pull.ID); err != nil {
		return err
	}
	r, err := a.rulerOf(pull)
	if err != nil || r.facts == nil {
		return err
	}
	if err := r.ruleAgainFrom(read.FirstEventID); err != nil || !read.IsNews {
		return err
	}
	if a.Actor, err = db.OrZero(a.tx.Person(a.ctx, read.NewsPersonID)); err != nil {
		return fmt.Errorf("read who changed thread %d: %w", pull.ID, err)
	}
	return a.FollowPaths(pull)
}

func (r ruler) ruleAgainFrom(first model.EventID) error {
	if first == 0 {
		return nil
	}
	events, err := r.eventsFrom(first, 1)
	if err != nil {
		return err
	}
	for _, stored := range events {
		event, told, err := r.decideAgain(stored)
		if err == nil {
			err = r.followAgain(event, stored.Omissions, told)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
