package activity

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// Rules are asked again about an event when what they ask about comes after it: its paths, or a label that a bot adds a moment after the opening.

// changeLag is how long after an event a change of its thread's labels still has the rules decide it again.
const changeLag = 10 * time.Minute

func (r ruler) decideRecentAgain() error {
	events, err := r.eventsFrom(1, r.tx.Now.Add(-changeLag))
	if err != nil {
		return err
	}
	for _, stored := range events {
		event, told, err := r.decideAgain(stored)
		// A thread that is over has no opening to echo, so its followers are told of its end.
		if err == nil && r.facts.Thread.State != model.Open && slices.Contains([]model.EventKind{model.PullMerged, model.PullClosed, model.IssueClosed}, event.Kind) {
			err = r.followAgain(event, stored.Omissions, told)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// eventsFrom reads the thread's events from one on that were stored since a time, oldest first.
func (r ruler) eventsFrom(first model.EventID, since model.Time) ([]db.Event, error) {
	events, err := r.tx.EventsFrom(r.ctx, r.facts.Thread.ID, first, since)
	return events, model.Wrap(err, "list the recent events of thread %d", r.facts.Thread.ID)
}

// decideAgain applies the rules as they match now to a stored event, for those who have not read it. It also lists everyone who was told.
func (r ruler) decideAgain(stored db.Event) (event model.Event, told []model.Recipient, err error) {
	actor, err := r.tx.Person(r.ctx, stored.ActorID)
	if err != nil {
		return event, nil, fmt.Errorf("read the actor of event %d: %w", stored.ID, err)
	}
	event = stored.Model(r.facts.Thread, actor)
	rows, err := r.tx.NotificationsOfEvent(r.ctx, event.Thread.ID, event.ID)
	if err != nil {
		return event, nil, fmt.Errorf("list who was told of event %d: %w", event.ID, err)
	}
	areComing, err := r.tx.PathsAreComing(r.ctx, event.Thread.ID)
	if err != nil {
		return event, nil, fmt.Errorf("check whether the paths of thread %d are being read: %w", event.Thread.ID, err)
	}
	var done, undone []model.Recipient
	rulings, subject := rules.Rulings{}, r.facts.OfEvent(event)
	for _, row := range rows {
		to, own := model.Recipient{UserID: row.UserID, Reason: row.Reason, IsAddressed: row.IsAddressed, Team: row.Team}, r.book.Of(row.UserID).Rules
		told = append(told, to)
		rule, needsPaths := rules.Deciding(own, subject.For(to), to.IsAddressed)
		// A notification that is read, or that is unread although a rule read it, is as its owner has left it.
		if row.IsRead != row.IsDoneByRule || needsPaths && (areComing || row.IsDoneByRule) {
			continue
		}
		ruling := rules.Ruling{Rule: rule}
		if needsPaths {
			ruling = rules.RulingOn(own, subject.For(to), to.IsAddressed, false)
		}
		rulings[to.UserID] = ruling
		if isDone := ruling.SendsToDone(); isDone && !row.IsDoneByRule {
			done = append(done, to)
		} else if !isDone && row.IsDoneByRule {
			undone = append(undone, to)
		}
	}
	r.activity.live.NudgeInboxes(r.tx, slices.Concat(done, undone)...)
	if err := errors.Join(r.sendToDone(event, done, rulings), r.returnFromDone(event, undone)); err != nil {
		return event, nil, err
	}
	return event, told, notify.DecideAgain(r.ctx, r.tx, event, rulings)
}

// returnFromDone puts each line at the top of its inbox, where an open page offers it as new.
func (r ruler) returnFromDone(event model.Event, recipients []model.Recipient) error {
	for _, to := range recipients {
		newest, err := r.tx.NewestPosition(r.ctx, to.UserID)
		if err == nil {
			err = r.tx.UndoDoneByRule(r.ctx, event.Thread.ID, to.UserID, event.ID)
		}
		if err == nil {
			err = r.tx.ReturnLine(r.ctx, newest+1, event.ID, event.Thread.ID, to.UserID)
		}
		if err != nil {
			return fmt.Errorf("return event %d from Done for user %d: %w", event.ID, to.UserID, err)
		}
	}
	return nil
}

// followAgain echoes a stored event to the followers that it has come to match. It is no news to someone who has since acted on the thread or heard of it.
func (r ruler) followAgain(event model.Event, omitted model.Omissions, told []model.Recipient) error {
	if event.OwnerID != 0 || r.IsQuiet {
		return nil
	}
	beyond, err := r.tx.UsersBeyondEvent(r.ctx, event.Thread.ID, event.ID)
	if err != nil {
		return fmt.Errorf("list who is beyond event %d: %w", event.ID, err)
	}
	followers, _, err := r.followers(event, func(user model.UserID) bool {
		_, isOmitted := omitted.Of([]model.PersonID{model.PersonID(user)})
		return isOmitted || user == r.Actor.UserID || isAmong(told, user) || slices.Contains(beyond, user)
	})
	if err == nil {
		followers, err = r.withoutEchoed(event, followers)
	}
	if err != nil {
		return err
	}
	return r.echoTo(event, followers)
}
