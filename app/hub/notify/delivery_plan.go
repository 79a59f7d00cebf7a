package notify

import (
	"cmp"
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// PlanDeliveries writes an event's delivery rows, one for each lane of each recipient. It asks
// rules.Decide now, so that the log is right from the start and no lane wakes too early.
// The lane asks again at the moment of sending.
func (s *Notifier) PlanDeliveries(ctx context.Context, tx *db.Tx, event model.Event, recipients []model.Recipient, subscribers []rules.Subscriber, rulings rules.Rulings) error {
	if len(recipients) == 0 {
		return nil
	}
	settingsByUser, err := tx.SettingsOfRecipients(ctx, model.Map(recipients, func(r model.Recipient) model.UserID { return r.UserID })...)
	if err != nil {
		return fmt.Errorf("read the settings of %d recipients: %w", len(recipients), err)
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

	// Most recipients get the same decision, apart from the rule that it names, and each such group is written by one statement.
	type group struct {
		recipient model.Recipient // without a user or a rule
		channel   model.Channel
		decision  rules.Decision // without its sentence, if that names a rule
	}
	var groups []group
	members := map[group][]db.DeliveryTo{}
	c := rules.Case{CanRead: true, BatchCloses: s.batching().Closes(tx.Now, tx.Now)}
	c.Event, c.CreatedAt = event, tx.Now
	for _, r := range recipients {
		user, followedBy, settings := r.UserID, r.FollowedBy, settingsByUser[r.UserID]
		r.UserID, r.FollowedBy = 0, ""
		c.Recipient, c.IsUnsubscribed, c.Ruling = r, unsubscribed[user], rulings[user]
		for channel, lane := range lanesOf(user, settings) {
			g := group{r, channel.Name, rules.Decide(s.target(settings, channel, tx.Now), c)}
			to := db.DeliveryTo{User: user, Destination: lane.Destination, FollowedBy: followedBy}
			if g.decision.Cause == model.CauseRule {
				if g.decision.Status == model.Skipped {
					to.Detail = g.decision.Sentence
				}
				g.decision.Sentence = ""
			}
			if members[g] == nil {
				groups = append(groups, g)
			}
			members[g] = append(members[g], to)
		}
	}
	for _, g := range groups {
		d := model.Delivery{Notification: model.Notification{Event: event, Recipient: g.recipient}, Channel: g.channel}
		if err := tx.AddDeliveries(ctx, planned(d, g.decision, tx.Now), members[g]...); err != nil {
			return fmt.Errorf("store the %s deliveries of event %d: %w", g.channel, event.ID, err)
		}
	}
	return nil
}

func addMutesOfEvent(ctx context.Context, tx *db.Tx, event model.Event, settingsByUser map[model.UserID]*db.RecipientSettings) error {
	repo := event.Thread.Repo
	rows, err := tx.MutesOfEvent(ctx, db.MutesOfEventParams{
		ThreadID: event.Thread.ID, RepoID: repo.ID, OrgID: repo.OrgID, ActorID: event.Actor.ID, ByBot: event.Actor.IsBot,
	})
	if err != nil {
		return fmt.Errorf("list the mutes that cover event %d: %w", event.ID, err)
	}
	names := map[model.MuteSubject]string{} // an event has one subject of each kind
	for _, row := range rows {
		settings, mute := settingsByUser[row.UserID], row.Model()
		if settings == nil {
			continue
		}
		if mute.Name = names[mute.Subject]; mute.Name == "" {
			if mute, err = tx.NameMute(ctx, mute); err != nil {
				return fmt.Errorf("name the subject of mute %d: %w", row.ID, err)
			}
		}
		names[mute.Subject], settings.Mutes = mute.Name, append(settings.Mutes, mute)
	}
	return nil
}

// planned is a delivery as it is stored after a decision. One that may be sent now is
// stored as due, not as sent: it becomes sent when its channel has taken it.
func planned(d model.Delivery, decision rules.Decision, now model.Time) model.Delivery {
	was := d.Status
	d.Status, d.Cause, d.Detail, d.DueAt = decision.Status, decision.Cause, decision.Sentence, decision.Until
	switch decision.Status {
	case model.Skipped:
		d.FinishedAt = now
	case model.Sent:
		d.Status, d.Detail, d.DueAt = cmp.Or(was, model.Pending), rules.OnItsWay, now
	default:
	}
	return d
}
