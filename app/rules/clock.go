package rules

import (
	"fmt"
	"time"

	"belfry/app/model"
)

// Clock is a time of day on the local clock, in minutes after midnight.
type Clock int

const (
	// Morning is when "tomorrow" begins.
	Morning Clock = 8 * 60
	// Midnight is 24:00, the end of a day.
	Midnight Clock = 24 * 60
)

func (c Clock) String() string { return fmt.Sprintf("%02d:%02d", c/60, c%60) }

// Date is the calendar day in zone at t, as midnight UTC, where every day has 24 hours.
func Date(t model.Time, zone *time.Location) time.Time {
	year, month, day := t.In(zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// On is the first instant at which the clocks of zone show c or later on day.
// time.Date does not promise that: for a time that is skipped or comes twice it
// may pick either side of the change.
func (c Clock) On(day time.Time, zone *time.Location) model.Time {
	wall := day.Add(time.Duration(c) * time.Minute)
	offset := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offset(wall.AddDate(0, 0, -1)), offset(wall.AddDate(0, 0, 1))
	for _, guess := range []time.Duration{before, after} {
		if t := wall.Add(-guess); offset(t) == guess {
			return model.At(t)
		}
	}
	jump, _ := wall.Add(-before).In(zone).ZoneBounds()
	return model.At(jump)
}

// Next is the first time after t that the clocks of zone reach c.
func (c Clock) Next(t model.Time, zone *time.Location) model.Time {
	for day := Date(t, zone); ; day = day.AddDate(0, 0, 1) {
		if at := c.On(day, zone); at > t {
			return at
		}
	}
}

// When writes a future time as briefly as stays clear: "Mon 09:00",
// "next Wed 09:00" or "Mon 4 Jan 09:00".
func When(t, now model.Time, zone *time.Location) string {
	layout := "Mon 2 Jan 2006 15:04"
	switch days := int(Date(t, zone).Sub(Date(now, zone)).Hours() / 24); {
	case days >= 0 && days < 7:
		layout = "Mon 15:04"
	case days == 7:
		layout = "next Mon 15:04"
	case days < 300:
		layout = "Mon 2 Jan 15:04"
	}
	return t.In(zone).Format(layout)
}
