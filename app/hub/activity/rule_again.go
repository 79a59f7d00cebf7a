package activity

import (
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
	for _, event := range events {
		if _, _, err := r.decideAgain(event); err != nil {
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

// decideAgain applies the rules that now send a stored event to Done, or at once, for those who have not read it. It also lists everyone who was told.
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
	var done []model.Recipient
	var atOnce []model.UserID
	rulings, subject := rules.Rulings{}, r.facts.OfEvent(event)
	for _, row := range rows {
		to := model.Recipient{UserID: row.UserID, Reason: row.Reason, IsAddressed: row.IsAddressed, Team: row.Team}
		told = append(told, to)
		ruling := rules.RulingOn(r.book.Of(to.UserID).Rules, subject.For(to), to.IsAddressed, areComing)
		switch rule := ruling.Rule; {
		case rule == nil || ruling.AwaitsPaths || row.IsRead || row.IsDoneByRule: // If it is unread all the same, its owner has made it so.
		case rule.Action == model.SendToDone:
			done, rulings[to.UserID] = append(done, to), ruling
		case rule.Action == model.SendAtOnce:
			atOnce = append(atOnce, to.UserID)
		}
	}
	r.activity.live.NudgeInboxes(r.tx, done...)
	if err := r.sendToDone(event, done, rulings); err != nil {
		return event, nil, err
	}
	return event, told, notify.HastenBatches(r.ctx, r.tx, event.Thread.ID, atOnce)
}

// followAgain echoes a stored event to the followers that its paths have shown. It is no news to someone who has since acted on the thread or heard of it.
func (r ruler) followAgain(event model.Event, omitted model.Omissions, told []model.Recipient) error {
	if event.OwnerID != 0 {
		return nil
	}
	beyond, err := r.tx.UsersBeyondEvent(r.ctx, event.Thread.ID, event.ID)
	if err != nil {
		return fmt.Errorf("list who is beyond event %d: %w", event.ID, err)
	}
	followers, _, err := r.followers(event, func(user model.UserID) bool {
		_, isOmitted := omitted.Of([]model.PersonID{model.PersonID(user)})
		return isOmitted || isAmong(told, user) || slices.Contains(beyond, user)
	})
	if err == nil {
		followers, err = r.withoutEchoed(event, followers)
	}
	if err != nil {
		return err
	}
	return r.echoTo(event, followers)
}
