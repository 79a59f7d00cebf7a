package rules

import (
	"slices"
	"time"

	"belfry/app/model"
)

// Settings is a person's choices about what reaches them and when.
// The zero value, with a zone, is a new account's.
type Settings struct {
	Zone        *time.Location
	Preferences Preferences
	Schedule    Schedule
	Mutes       []model.Mute
	DNDUntil    model.Time
	AwayUntil   model.Time // like DNDUntil, but others can see it
	// HasDailyDigest gathers mail that is set to digest into one a day, at DigestAt.
	HasDailyDigest bool
	DigestAt       Clock
	RemindAfter    time.Duration // how old a review request must be for a reminder; zero for no reminders
}

// MuteOf is the widest of the mutes in force that cover event.
func (s Settings) MuteOf(event model.Event, now model.Time) (model.Mute, bool) {
	for _, subject := range model.MuteSubjects {
		for _, mute := range s.Mutes {
			if mute.Subject == subject && mute.InForce(now) && mute.Covers(event) {
				return mute, true
			}
		}
	}
	return model.Mute{}, false
}

// MutesBots tells whether the person has muted all bots.
func (s Settings) MutesBots() bool {
	return slices.ContainsFunc(s.Mutes, func(m model.Mute) bool { return m.Subject == model.MuteBots })
}

// NextReminder is when, after now, to look for old review requests, or none without reminders.
func (s Settings) NextReminder(now model.Time) model.Time {
	if s.RemindAfter == 0 {
		return 0
	}
	return s.Schedule.NextWorkday(now, s.Zone)
}

// Mode is the person's mode for a notification on a channel.
func (s Settings) Mode(n model.Notification, channel model.Channel) Mode {
	return s.Preferences.Mode(Cell{TopicOf(n), channel}, n.IsAddressed)
}

// Batching says when a batch closes: after Quiet without news, or Max after it began.
type Batching struct{ Quiet, Max time.Duration }

// Closes is when a batch closes whose oldest and newest notifications came at first and last.
func (b Batching) Closes(first, last model.Time) model.Time {
	return min(last.Add(b.Quiet), first.Add(b.Max))
}
