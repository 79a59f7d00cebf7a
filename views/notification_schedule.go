package views

import (
	"strconv"
	"time"

	"belfry/app/rules"
)

// hours is the schedule, or the usual one to start from.
func (p NotificationSettingsPage) hours() rules.Schedule {
	if p.Schedule.IsSet() {
		return p.Schedule
	}
	const mondayToFriday = 0b0111110
	return rules.Schedule{Days: mondayToFriday, Start: 9 * 60, End: 18 * 60}
}

// weekBar is a stretch of a day in the week grid, in percent of its width.
type weekBar struct{ X, Width string }

// weekBars draws the open hours of day, with those that run over from the day before.
func weekBars(s rules.Schedule, day time.Weekday) []weekBar {
	var bars []weekBar
	start, end := s.Shift()
	if s.Days.Has((day+6)%7) && end > rules.Midnight {
		bars = append(bars, weekBar{"0%", dayPercent(end - rules.Midnight)})
	}
	if s.Days.Has(day) {
		bars = append(bars, weekBar{dayPercent(start), dayPercent(min(end, rules.Midnight) - start)})
	}
	return bars
}

func dayPercent(c rules.Clock) string {
	return strconv.FormatFloat(100*float64(c)/float64(rules.Midnight), 'f', 2, 64) + "%"
}

// timeValue is a clock for a time input, which has no 24:00.
func timeValue(c rules.Clock) string { return (c % rules.Midnight).String() }
