package notify

import (
	"context"
	"iter"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// CanSend tells whether this Belfry is configured for a channel.
func (s *Notifier) CanSend(channel model.Channel) bool {
	return rules.ChannelOf(channel).IsConfigured(rules.Services{HasMailServer: s.cfg.SMTPURL != "", HasPushKeys: s.cfg.VAPIDPrivateKey != ""})
}

func (s *Notifier) batching() rules.Batching {
	return rules.Batching{Quiet: s.cfg.BatchQuiet, Max: s.cfg.BatchMax}
}

// target is a person on one channel, as the decision takes them.
func (s *Notifier) target(settings *db.RecipientSettings, channel *rules.Channel, now model.Time) rules.Target {
	return rules.Target{
		Settings: settings.Settings, Channel: channel, Now: now,
		IsGone: !settings.IsActive, IsConfigured: s.CanSend(channel.Name), HasAddress: channel.HasAddress(settings.Addresses),
	}
}

// laneTarget is target for one lane, whose destination may be off while the person has others.
func (s *Notifier) laneTarget(settings *db.RecipientSettings, lane model.Lane, now model.Time) rules.Target {
	to := s.target(settings, rules.ChannelOf(lane.Channel), now)
	if lane.Destination != 0 {
		to.HasAddress = slices.Contains(settings.Destinations, lane.Destination)
	}
	return to
}

// channelsOf gives the channels on which notifications are planned for a person.
func channelsOf(settings *db.RecipientSettings) iter.Seq[*rules.Channel] {
	return func(yield func(*rules.Channel) bool) {
		for _, channel := range rules.Channels {
			if channel.IsUsedBy(settings.Addresses) && !yield(channel) {
				return
			}
		}
	}
}

// settingsWithoutMutes reads one person's settings, for a caller that decides no delivery.
func settingsWithoutMutes(ctx context.Context, q *db.Queries, user model.UserID) (*db.RecipientSettings, error) {
	all, err := q.SettingsOfRecipients(ctx, user)
	return all[user], model.Wrap(err, "read the settings of user %d", user)
}

// settingsOf reads one person's settings, with their mutes.
func settingsOf(ctx context.Context, q *db.Queries, user model.UserID, now model.Time) (*db.RecipientSettings, error) {
	settings, err := settingsWithoutMutes(ctx, q, user)
	if err != nil {
		return nil, err
	}
	settings.Mutes, err = mutesOf(ctx, q, user, now)
	return settings, err
}

// targetNow reads a person's settings, and gives them in one lane at this moment.
func (s *Notifier) targetNow(ctx context.Context, lane model.Lane) (rules.Target, error) {
	now := s.db.Now()
	settings, err := settingsOf(ctx, s.db.Queries, lane.User, now)
	if err != nil {
		return rules.Target{}, err
	}
	return s.laneTarget(settings, lane, now), nil
}
