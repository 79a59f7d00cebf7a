package hub

import (
	"cmp"
	"context"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// NotificationSettings is all that someone has said about what reaches them, and what that comes to now.
func (h *Hub) NotificationSettings(ctx context.Context, user model.User) (rules.Overview, error) {
	now := h.Now()
	l, err := listening(ctx, h.db.Queries, user.ID, now)
	if err != nil {
		return rules.Overview{}, err
	}
	return rules.Overview{
		Settings: l.Settings, Batching: h.batching(), HasBrowser: l.HasBrowser,
		Forecast: rules.Forecast(h.batching(), h.listener(l, model.Email, now), h.listener(l, model.Push, now)),
	}, nil
}

// AwayUntil is when someone is back, or none if they are not away. Unlike their
// other settings, those who wait for them may see it.
func (h *Hub) AwayUntil(ctx context.Context, user model.UserID) (model.Time, error) {
	return db.OrZero(h.db.AwayUntil(ctx, user, h.Now()))
}

// SetPreference saves one cell of the grid and leaves all others alone.
func (h *Hub) SetPreference(ctx context.Context, user model.User, event, channel, mode string) error {
	cell, choice, err := input.ParsePreference(event, channel, mode)
	if err != nil {
		return err
	}
	return h.db.Write(ctx, func(tx *db.Tx) error {
		if choice == rules.Default {
			err = tx.DeletePreference(ctx, user.ID, string(cell.Topic), cell.Channel)
		} else {
			err = tx.SetPreference(ctx, user.ID, string(cell.Topic), cell.Channel, string(choice))
		}
		if err != nil {
			return err
		}
		return h.reconsider(ctx, tx, user.ID)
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
func (h *Hub) SetSchedule(ctx context.Context, user model.User, in Hours) error {
	schedule, err := input.ParseSchedule(in.Days, in.StartsAt, in.EndsAt, in.BreakThrough)
	if err != nil {
		return err
	}
	zone, err := input.ParseZone(cmp.Or(strings.TrimSpace(in.Timezone), user.Timezone, "UTC"))
	if err != nil {
		return err
	}
	return h.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.SetTimezone(ctx, zone, user.ID); err != nil {
			return err
		}
		return h.changeSettingsIn(ctx, tx, user.ID, func(s *rules.Settings) { s.Schedule = schedule })
	})
}

// RemoveSchedule makes every hour an open one.
func (h *Hub) RemoveSchedule(ctx context.Context, user model.User) error {
	return h.changeSettings(ctx, user, func(s *rules.Settings) { s.Schedule = rules.Schedule{} })
}

// Pause is a way to hold all mail and push for a while.
type Pause string

// Do not disturb is private. Others can see that someone is away.
const (
	DoNotDisturb Pause = "dnd"
	Away         Pause = "away"
)

// End is where settings keep the pause's end.
func (p Pause) End(s *rules.Settings) *model.Time {
	if p == Away {
		return &s.AwayUntil
	}
	return &s.DNDUntil
}

// StartPause holds someone's mail and push until a time, which it returns.
func (h *Hub) StartPause(ctx context.Context, user model.User, pause Pause, until string) (model.Time, error) {
	end, err := input.ParseUntil("until", until, h.Now(), user.Zone())
	if err != nil {
		return 0, err
	}
	if end == 0 {
		return 0, model.Invalid("until", `is required: a time, a duration such as 2h, or "tomorrow"`)
	}
	return end, h.changeSettings(ctx, user, func(s *rules.Settings) { *pause.End(s) = end })
}

// EndPause ends a pause early.
func (h *Hub) EndPause(ctx context.Context, user model.User, pause Pause) error {
	return h.changeSettings(ctx, user, func(s *rules.Settings) { *pause.End(s) = 0 })
}

// SetDailyDigest gathers the mail that is set to digest into one a day, at a time of day.
func (h *Hub) SetDailyDigest(ctx context.Context, user model.User, at string) error {
	clock, err := input.ParseClock("at", at)
	if err != nil {
		return err
	}
	return h.changeSettings(ctx, user, func(s *rules.Settings) { s.HasDailyDigest, s.DigestAt = true, clock%rules.Midnight })
}

// RemoveDailyDigest goes back to a digest for each thread.
func (h *Hub) RemoveDailyDigest(ctx context.Context, user model.User) error {
	return h.changeSettings(ctx, user, func(s *rules.Settings) { s.HasDailyDigest = false })
}

// SetReminders asks for a list, as each day starts, of the open review requests past an age.
func (h *Hub) SetReminders(ctx context.Context, user model.User, olderThan string) error {
	age, err := input.ParseAge("older_than", olderThan)
	if err != nil {
		return err
	}
	return h.changeSettings(ctx, user, func(s *rules.Settings) { s.RemindAfter = age })
}

// RemoveReminders stops the reminders.
func (h *Hub) RemoveReminders(ctx context.Context, user model.User) error {
	return h.changeSettings(ctx, user, func(s *rules.Settings) { s.RemindAfter = 0 })
}

func (h *Hub) changeSettings(ctx context.Context, user model.User, change func(*rules.Settings)) error {
	return h.db.Write(ctx, func(tx *db.Tx) error { return h.changeSettingsIn(ctx, tx, user.ID, change) })
}

// changeSettingsIn saves a change and lets it take effect on what is already waiting.
func (h *Hub) changeSettingsIn(ctx context.Context, tx *db.Tx, user model.UserID, change func(*rules.Settings)) error {
	all, err := tx.Listenings(ctx, user)
	if err != nil {
		return err
	}
	settings := all[user].Settings
	change(&settings)
	if err := tx.SaveSettings(ctx, user, settings, settings.NextReminder(tx.Now)); err != nil {
		return err
	}
	return h.reconsider(ctx, tx, user)
}
