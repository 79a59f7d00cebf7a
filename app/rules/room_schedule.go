package rules

import (
	"time"

	"belfry/app/model"
)

// RoomSchedule is when a room is reminded of the review requests that wait, and of which. The zero value is never.
type RoomSchedule struct {
	Days      Days
	At        Clock
	Timezone  string
	OlderThan time.Duration
}

// IsSet tells whether there are reminders at all.
func (s RoomSchedule) IsSet() bool { return s.Days != 0 }

// Next is the time of the first reminder after t, if there is any.
func (s RoomSchedule) Next(t model.Time) model.Time {
	if !s.IsSet() {
		return 0
	}
	zone := model.Zone(s.Timezone)
	for day := Date(t, zone); ; day = day.AddDate(0, 0, 1) {
		if at := s.At.On(day, zone); at > t && s.Days.Has(day.Weekday()) {
			return at
		}
	}
}
