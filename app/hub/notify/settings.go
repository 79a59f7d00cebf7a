package notify

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// NotificationSettings reads someone's settings, with their effect at this moment.
func (s *Notifier) NotificationSettings(ctx context.Context, user model.User) (rules.Overview, error) {
	now := s.db.Now()
	settings, err := settingsOf(ctx, s.db.Queries, user.ID, now)
	if err != nil {
		return rules.Overview{}, err
	}
	var targets []rules.Target
	for channel := range channelsOf(settings) {
		to := s.target(settings, channel, now)
		if channel.HasDestinations {
			to.Fault, err = s.faultOfDestinations(ctx, user.ID)
		} else {
			to.Fault, err = s.ChannelFault(ctx, channel.Name)
		}
		if err != nil {
			return rules.Overview{}, err
		}
		targets = append(targets, to)
	}
	return rules.NewOverview(settings.Addresses, s.batching(), targets), nil
}

// SetPreference saves one cell of the grid and leaves all others alone.
func (s *Notifier) SetPreference(ctx context.Context, user model.User, event, channel, mode string) error {
	cell, choice, err := input.ParsePreference(event, channel, mode)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if choice == rules.Default {
			err = tx.DeletePreference(ctx, user.ID, string(cell.Topic), cell.Channel)
		} else {
			err = tx.SetPreference(ctx, user.ID, string(cell.Topic), cell.Channel, string(choice))
		}
		if err != nil {
			return fmt.Errorf("save a preference of user %d: %w", user.ID, err)
		}
		return wantRetime(ctx, tx, user.ID)
	})
}

// Hours is a schedule as a person wrote it. Without a time zone it keeps theirs.
type Hours struct {
	Days         []string
	StartsAt     string
	EndsAt       string
	Timezone     string
	BreakThrough []string
}

// SetSchedule replaces someone's hours.
func (s *Notifier) SetSchedule(ctx context.Context, user model.User, in Hours) error {
	schedule, err := input.ParseSchedule(in.Days, in.StartsAt, in.EndsAt, in.BreakThrough)
	if err != nil {
		return err
	}
	zone, err := input.ParseZone(cmp.Or(strings.TrimSpace(in.Timezone), user.Timezone, "UTC"))
	if err != nil {
		return err
	}
	return s.changeZone(ctx, user, zone, func(settings *rules.Settings) { settings.Schedule = schedule })
}

// SetTimezone changes someone's time zone. Their hours, and what those hold back, move with it.
func (s *Notifier) SetTimezone(ctx context.Context, user model.User, name string) error {
	zone, err := input.ParseZone(name)
	if err != nil {
		return err
	}
	return s.changeZone(ctx, user, zone, func(*rules.Settings) {})
}

func (s *Notifier) changeZone(ctx context.Context, user model.User, zone string, alsoChange func(*rules.Settings)) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.SetTimezone(ctx, zone, user.ID); err != nil {
			return fmt.Errorf("set the time zone of user %d: %w", user.ID, err)
		}
		return s.changeSettingsIn(ctx, tx, user.ID, alsoChange)
	})
}

// RemoveSchedule lets notifications be sent at any hour.
func (s *Notifier) RemoveSchedule(ctx context.Context, user model.User) error {
	return s.changeSettings(ctx, user, func(settings *rules.Settings) { settings.Schedule = rules.Schedule{} })
}

// SetDailyDigest gathers the mail that is set to digest into one a day, at a time of day.
func (s *Notifier) SetDailyDigest(ctx context.Context, user model.User, at string) error {
	clock, err := input.ParseClock("at", at)
	if err != nil {
		return err
	}
	return s.changeSettings(ctx, user, func(settings *rules.Settings) {
		settings.HasDailyDigest, settings.DigestAt = true, clock%rules.Midnight
	})
}

// RemoveDailyDigest goes back to a digest for each thread.
func (s *Notifier) RemoveDailyDigest(ctx context.Context, user model.User) error {
	return s.changeSettings(ctx, user, func(settings *rules.Settings) { settings.HasDailyDigest = false })
}

// SetReminders turns on a daily reminder of the open review requests that are older than an age.
func (s *Notifier) SetReminders(ctx context.Context, user model.User, olderThan string) error {
	age, err := input.ParseAge("older_than", olderThan)
	if err != nil {
		return err
	}
	return s.changeSettings(ctx, user, func(settings *rules.Settings) { settings.RemindAfter = age })
}

// RemoveReminders stops the reminders.
func (s *Notifier) RemoveReminders(ctx context.Context, user model.User) error {
	return s.changeSettings(ctx, user, func(settings *rules.Settings) { settings.RemindAfter = 0 })
}

func (s *Notifier) changeSettings(ctx context.Context, user model.User, change func(*rules.Settings)) error {
	return s.db.Write(ctx, func(tx *db.Tx) error { return s.changeSettingsIn(ctx, tx, user.ID, change) })
}

// changeSettingsIn saves a change and lets it take effect on what is already waiting.
func (s *Notifier) changeSettingsIn(ctx context.Context, tx *db.Tx, user model.UserID, change func(*rules.Settings)) error {
	stored, err := settingsWithoutMutes(ctx, tx.Queries, user)
	if err != nil {
		return err
	}
	settings := stored.Settings
	change(&settings)
	remindAt := settings.NextReminder(tx.Now)
	if err := tx.SaveSettings(ctx, user, settings, remindAt); err != nil {
		return fmt.Errorf("save the settings of user %d: %w", user, err)
	}
	if err := tx.Schedule(db.ReminderQueue, int64(user), remindAt); err != nil {
		return fmt.Errorf("schedule the next reminder of user %d: %w", user, err)
	}
	return wantRetime(ctx, tx, user)
}
