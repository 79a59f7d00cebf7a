package views

import (
	"fmt"
	"time"

	"belfry/app/model"
)

const oneDay = 24 * time.Hour

// Relative says how far t is from now: "just now", "5m ago", "in 3h", and from
// a week on the date.
func (c Chrome) Relative(t model.Time) string {
	distance := c.Now.Sub(t).Abs()
	switch {
	case distance >= 7*oneDay:
		return c.Date(t)
	case t > c.Now:
		return "in " + shortSpan(distance)
	case distance < time.Minute:
		return "just now"
	default:
		return shortSpan(distance) + " ago"
	}
}

func shortSpan(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(1, d/time.Second))
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < oneDay:
		return fmt.Sprintf("%dh", d/time.Hour)
	default:
		return fmt.Sprintf("%dd", d/oneDay)
	}
}

// Date is t's day in the reader's zone, with the year unless it is this one.
func (c Chrome) Date(t model.Time) string {
	then := t.In(c.User.Zone())
	if then.Year() == c.Now.In(c.User.Zone()).Year() {
		return then.Format("2 Jan")
	}
	return then.Format("2 Jan 2006")
}

// Clock is t on the reader's wall clock, with as much of the date as it needs:
// "09:00" today, "Mon 09:00" in the coming days, otherwise "2 Mar 09:00".
func (c Chrome) Clock(t model.Time) string {
	then, now := t.In(c.User.Zone()), c.Now.In(c.User.Zone())
	switch {
	case then.Format(time.DateOnly) == now.Format(time.DateOnly):
		return then.Format("15:04")
	case t > c.Now && t.Sub(c.Now) < 6*oneDay:
		return then.Format("Mon 15:04")
	default:
		return c.Date(t) + then.Format(" 15:04")
	}
}

func (c Chrome) fullTime(t model.Time) string {
	return t.In(c.User.Zone()).Format("Mon 2 Jan 2006, 15:04:05 MST")
}

func spanWords(d time.Duration) string {
	switch {
	case d%oneDay == 0:
		return Plural(int(d/oneDay), "day")
	case d%time.Hour == 0:
		return Plural(int(d/time.Hour), "hour")
	case d%time.Minute == 0:
		return Plural(int(d/time.Minute), "minute")
	default:
		return d.String()
	}
}
