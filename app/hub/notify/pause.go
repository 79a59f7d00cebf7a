package notify

import (
	"context"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// Pause is a way to hold all mail, push and chat for a while.
type Pause string

// Do not disturb is private. Others can see that someone is away.
const (
	DoNotDisturb Pause = "dnd"
	Away         Pause = "away"
)

// End is the field of the settings that holds when the pause ends.
func (p Pause) End(s *rules.Settings) *model.Time {
	if p == Away {
		return &s.AwayUntil
	}
	return &s.DNDUntil
}

// StartPause holds someone's mail, push and chat until a time, which it returns.
func (s *Notifier) StartPause(ctx context.Context, user model.User, pause Pause, until string) (model.Time, error) {
	end, err := input.ParseUntil("until", until, s.db.Now(), user.Zone())
	if err != nil {
		return 0, err
	}
	if end == 0 {
		return 0, model.Invalid("until", `say when the pause ends: a date, a time, a duration such as 2h, or "tomorrow"`)
	}
	return end, s.changeSettings(ctx, user, func(settings *rules.Settings) { *pause.End(settings) = end })
}

// EndPause ends a pause early.
func (s *Notifier) EndPause(ctx context.Context, user model.User, pause Pause) error {
	return s.changeSettings(ctx, user, func(settings *rules.Settings) { *pause.End(settings) = 0 })
}

// AwayUntil is when someone is back, or none if they are not away. Unlike their
// other settings, people who wait for their review may see it.
func (s *Notifier) AwayUntil(ctx context.Context, user model.UserID) (model.Time, error) {
	until, err := db.OrZero(s.db.AwayUntil(ctx, user, s.db.Now()))
	return until, model.Wrap(err, "read whether user %d is away", user)
}
