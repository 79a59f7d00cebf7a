package rules

import (
	"strings"
	"time"

	"belfry/app/model"
)

// Week lists the days as a schedule shows them.
var Week = []time.Weekday{
	time.Monday, time.Tuesday, time.Wednesday, time.Thursday, time.Friday, time.Saturday, time.Sunday,
}

// Days is a set of weekdays. The value is stored.
type Days int

// Has tells whether day is in the set.
func (d Days) Has(day time.Weekday) bool { return d&(1<<day) != 0 }

// Names lists the days as the API writes them.
func (d Days) Names() []string {
	names := []string{}
	for _, day := range Week {
		if d.Has(day) {
			names = append(names, DayName(day))
		}
	}
	return names
}

// DayName is a day as the API writes it: mon.
func DayName(day time.Weekday) string { return strings.ToLower(day.String()[:3]) }

// Schedule is the hours in which a person takes mail, push and chat, on the wall
// clocks of their zone. The zero value is always open.
type Schedule struct {
	Days         Days
	Start, End   Clock
	BreakThrough []Topic // what is sent outside the hours, if it is immediate
}

// IsSet tells whether there are hours at all.
func (s Schedule) IsSet() bool { return s.Days != 0 }

// Shift is the hours of a chosen day. The end lies past 24:00 if the shift runs into the next.
func (s Schedule) Shift() (start, end Clock) {
	switch {
	case s.Start == s.End:
		return 0, Midnight
	case s.End < s.Start:
		return s.Start, s.End + Midnight
	default:
		return s.Start, s.End
	}
}

// nextShift is the first shift that has not ended at t. A shift that daylight saving
// skips entirely does not count.
func (s Schedule) nextShift(t model.Time, zone *time.Location) (opens, closes model.Time) {
	start, end := s.Shift()
	for day := Date(t, zone).AddDate(0, 0, -1); ; day = day.AddDate(0, 0, 1) {
		if !s.Days.Has(day.Weekday()) {
			continue
		}
		if opens, closes = start.On(day, zone), end.On(day, zone); closes > max(t, opens) {
			return opens, closes
		}
	}
}

// Opening is t if the window is open then, and otherwise when it next opens.
func (s Schedule) Opening(t model.Time, zone *time.Location) model.Time {
	if !s.IsSet() {
		return t
	}
	opens, _ := s.nextShift(t, zone)
	return max(t, opens)
}

// NextWorkday is when the person next starts a day, after t: at the window's
// opening, or at 08:00 if they have no hours or their hours cover the whole day.
func (s Schedule) NextWorkday(t model.Time, zone *time.Location) model.Time {
	if !s.IsSet() {
		return Morning.Next(t, zone)
	}
	if start, end := s.Shift(); end-start == Midnight {
		s.Start, s.End = Morning, Midnight
	}
	opens, closes := s.nextShift(t, zone)
	if opens <= t {
		opens, _ = s.nextShift(closes, zone)
	}
	return opens
}
