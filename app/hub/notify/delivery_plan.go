package notify

import (
	"cmp"
	"context"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// PlanDeliveries writes an event's mail and push rows. It asks the decision
// now, so that the log is right from the start and no lane wakes before its
// time; the lane asks again at the moment of sending.
func (s *Notifier) PlanDeliveries(ctx context.Context, tx *db.Tx, event model.Event, recipients []model.Recipient, subscribers []rules.Subscriber) error {
	if len(recipients) == 0 {
		return nil
	}
	settingsByUser, err := tx.SettingsOfRecipients(ctx, model.Map(recipients, func(r model.Recipient) model.UserID { return r.UserID })...)
	if err != nil {
		return err
	}
	if err := addMutesOfEvent(ctx, tx, event, settingsByUser); err != nil {
		return err
	}
	unsubscribed := map[model.UserID]bool{}
	for _, subscriber := range subscribers {
		if subscriber.IsUnsubscribed {
			unsubscribed[subscriber.UserID] = true
		}
	}

	// Most recipients fare alike, and each such group is one statement.
	type fate struct {
		recipient model.Recipient // without a user
		channel   model.Channel
		decision  rules.Decision
	}
	var fates []fate
	users := map[fate][]model.UserID{}
	c := rules.Case{CanRead: true, BatchCloses: s.batching().Closes(tx.Now, tx.Now)}
	c.Event, c.CreatedAt = event, tx.Now
	for _, r := range recipients {
		user, settings := r.UserID, settingsByUser[r.UserID]
		r.UserID = 0
		c.Recipient, c.IsUnsubscribed = r, unsubscribed[user]
		for channel := range channelsOf(settings) {
			f := fate{r, channel.Name, rules.Decide(s.target(settings, channel, tx.Now), c)}
			if users[f] == nil {
				fates = append(fates, f)
			}
			users[f] = append(users[f], user)
		}
	}
	for _, f := range fates {
		d := model.Delivery{Notification: model.Notification{Event: event, Recipient: f.recipient}, Channel: f.channel}
		if err := tx.AddDeliveries(ctx, planned(d, f.decision, tx.Now), users[f]); err != nil {
			return err
		}
	}
	return nil
}

func addMutesOfEvent(ctx context.Context, tx *db.Tx, event model.Event, settingsByUser map[model.UserID]*db.RecipientSettings) error {
	repo := event.Thread.Repo
	rows, err := tx.MutesOfEvent(ctx, db.MutesOfEventParams{
		ThreadID: event.Thread.ID, RepoID: repo.ID, OrgID: repo.OrgID, ActorID: event.Actor.ID, ByBot: event.Actor.IsBot,
	})
	names := map[model.MuteSubject]string{} // an event has one subject of each kind
	for _, row := range rows {
		settings, mute := settingsByUser[row.UserID], row.Model()
		if settings == nil {
			continue
		}
		if mute.Name = names[mute.Subject]; mute.Name == "" {
			if mute, err = tx.NameMute(ctx, mute); err != nil {
				return err
			}
		}
		names[mute.Subject], settings.Mutes = mute.Name, append(settings.Mutes, mute)
	}
	return err
}

// planned is a delivery as it is stored after a decision. One that may leave
// is only due: it is sent when a channel has taken it.
func planned(d model.Delivery, decision rules.Decision, now model.Time) model.Delivery {
	was := d.Status
	d.Status, d.Cause, d.Detail, d.DueAt = decision.Status, decision.Cause, decision.Sentence, decision.Until
	switch decision.Status {
	case model.Skipped:
		d.FinishedAt = now
	case model.Sent:
		d.Status, d.Detail, d.DueAt = cmp.Or(was, model.Pending), "On its way", now
	default:
	}
	return d
}
