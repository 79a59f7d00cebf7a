package activity

import (
	"fmt"
	"slices"

	"belfry/app/hub/notify"
	"belfry/app/hub/webhook"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// A forge's webhook does not say which paths a pull request changes. So an event is written to the
// inboxes without them, and the rules that ask about paths are asked again when those have been read.

// awaitPaths has the paths of an event's pull request read, and the rules asked again then. It tells whether they are on their way.
func (a Action) awaitPaths(event model.Event) (areComing bool, err error) {
	if areComing, err = a.tx.WantPaths(a.ctx, event.Thread); err == nil && areComing {
		err = a.tx.AwaitPathsFrom(a.ctx, event.ID, event.Thread.ID)
	}
	return areComing, model.Wrap(err, "ask for the paths of thread %d", event.Thread.ID)
}

// awaitPathsAsNews is awaitPaths for a change that has no event.
func (a Action) awaitPathsAsNews(pull model.Thread) error {
	areComing, err := a.tx.WantPaths(a.ctx, pull)
	if err == nil && areComing {
		err = a.tx.MarkPathsAsNews(a.ctx, pull.ID)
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
	if pull.HeadSHA != read.HeadSHA || pull.BaseBranch != read.BaseBranch {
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
	if err := a.ruleAgainFrom(pull, read.FirstEventID); err != nil || !read.IsNews {
		return err
	}
	push, err := a.tx.PushOf(a.ctx, pull.Repo.ID, "", pull.HeadSHA)
	if err == nil {
		a.Actor, err = a.tx.Person(a.ctx, push.PusherID)
	}
	if err != nil {
		return fmt.Errorf("read who pushed %s: %w", pull.HeadSHA, err)
	}
	return a.FollowPaths(pull)
}

func (a Action) ruleAgainFrom(pull model.Thread, first model.EventID) error {
	r, err := a.rulerOf(pull)
	if err != nil || r.facts == nil || first == 0 {
		return err
	}
	ids, err := a.tx.EventsFrom(a.ctx, pull.ID, first)
	if err != nil {
		return fmt.Errorf("list the events that wait for the paths of thread %d: %w", pull.ID, err)
	}
	for _, id := range ids {
		row, err := a.tx.EventRow(a.ctx, id)
		if err != nil {
			return fmt.Errorf("read event %d: %w", id, err)
		}
		if err := r.ruleAgain(row.Event); err != nil {
			return err
		}
	}
	return nil
}

// ruleAgain sends a stored event to Done, and to its followers, where the paths now say so.
func (r ruler) ruleAgain(stored db.Event) error {
	actor, err := r.tx.Person(r.ctx, stored.ActorID)
	if err != nil {
		return fmt.Errorf("read the actor of event %d: %w", stored.ID, err)
	}
	event := stored.Model(r.facts.Thread, actor)
	rows, err := r.tx.NotificationsOfEvent(r.ctx, event.Thread.ID, event.ID)
	if err != nil {
		return fmt.Errorf("list who was told of event %d: %w", event.ID, err)
	}
	var told, done []model.Recipient
	rulings, subject := rules.Rulings{}, r.facts.OfEvent(event)
	for _, row := range rows {
		to := model.Recipient{UserID: row.UserID, Reason: row.Reason, IsAddressed: row.IsAddressed, Team: row.Team}
		rule, _ := rules.Deciding(r.book.Of(to.UserID).Rules, subject.For(to), to.IsAddressed)
		if told, rulings[to.UserID] = append(told, to), (rules.Ruling{Rule: rule}); !row.IsRead && rulings[to.UserID].SendsToDone() {
			done = append(done, to)
		}
	}
	r.activity.live.NudgeInboxes(r.tx, done...)
	if err := r.sendToDone(event, done, rulings); err != nil || event.OwnerID != 0 {
		return err
	}
	var withLine []model.UserID // A label may have brought them the opening meanwhile.
	if event.Kind == model.PullOpened {
		if withLine, err = r.tx.UsersToldOfThread(r.ctx, event.Thread.ID); err != nil {
			return fmt.Errorf("list who has heard of thread %d: %w", event.Thread.ID, err)
		}
	}
	followers, _, err := r.followers(event, func(user model.UserID) bool {
		_, isOmitted := stored.Omissions.Of([]model.PersonID{model.PersonID(user)})
		return isOmitted || isAmong(told, user) || slices.Contains(withLine, user)
	})
	if err != nil {
		return err
	}
	return r.echoTo(event, followers)
}
