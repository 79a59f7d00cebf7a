package rules_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
)

func instant(t *testing.T, text string) model.Time {
	t.Helper()
	at, err := time.Parse("2006-01-02 15:04 -07", text)
	if err != nil {
		t.Fatal(err)
	}
	return model.At(at)
}

func hours(t *testing.T, days, start, end string, breakThrough ...string) rules.Schedule {
	t.Helper()
	schedule, err := input.ParseSchedule(strings.Fields(days), start, end, breakThrough)
	if err != nil {
		t.Fatal(err)
	}
	return schedule
}

const weekdays = "mon tue wed thu fri"

func TestWindowOpens(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, zone, days, start, end, now, want string }{
		{"a night shift runs into the next day", "UTC", "fri", "22:00", "06:00", "2026-03-07 05:59 +00", "2026-03-07 05:59 +00"},
		{"a night shift does not cover its own morning", "UTC", "fri", "22:00", "06:00", "2026-03-06 05:59 +00", "2026-03-06 22:00 +00"},
		{"the end is already shut", "UTC", weekdays, "09:00", "18:00", "2026-03-06 18:00 +00", "2026-03-09 09:00 +00"},
		{"one day a week", "UTC", "wed", "09:00", "18:00", "2026-03-04 19:00 +00", "2026-03-11 09:00 +00"},
		{"equal times are the whole day", "UTC", "Wednesday", "9:00", "09:00:00", "2026-03-03 19:00 +00", "2026-03-04 00:00 +00"},
		{"an end of 24:00", "UTC", "Wed", "6pm", "24:00", "2026-03-04 23:59 +00", "2026-03-04 23:59 +00"},
		{"Monday after the clocks went forward", "Europe/Berlin", weekdays, "09:00", "18:00", "2026-03-27 19:00 +01", "2026-03-30 09:00 +02"},
		{"a start that is skipped", "Europe/Berlin", "sun", "02:30", "06:00", "2026-03-29 00:00 +01", "2026-03-29 03:00 +02"},
		{"a shift that is skipped whole", "Europe/Berlin", "sun", "02:15", "02:45", "2026-03-29 00:00 +01", "2026-04-05 02:15 +02"},
		{"a start that comes twice", "Europe/Berlin", "sun", "02:30", "06:00", "2026-10-25 00:00 +02", "2026-10-25 02:30 +02"},
		{"it stays open through the repeated hour", "Europe/Berlin", "sun", "02:30", "06:00", "2026-10-25 02:10 +01", "2026-10-25 02:10 +01"},
		{"a day without a midnight", "America/Santiago", "sun", "00:00", "00:00", "2026-09-05 12:00 -04", "2026-09-06 01:00 -03"},
	} {
		got := hours(t, c.days, c.start, c.end).Opening(instant(t, c.now), model.Zone(c.zone))
		if want := instant(t, c.want); got != want {
			t.Errorf("%s: opens at %v, want %v", c.name, got, want)
		}
	}
}

// The oracle walks minute by minute with a wall clock that never runs
// backwards, and shares no arithmetic with the schedule.
func TestOpeningIsOpenAndNoEarlierMinuteIs(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 5))
	odd := []string{"America/Santiago", "Australia/Lord_Howe", "America/Havana", "Africa/Casablanca", "Pacific/Chatham", "Europe/Berlin"}
	for range 1500 {
		names := [][]string{input.ZoneNames, odd}[random.IntN(2)]
		zone := model.Zone(names[random.IntN(len(names))])
		now := time.Date(2024, 1, 1, 0, random.IntN(6*365*24*60), 0, 0, time.UTC)
		if _, change := now.In(zone).ZoneBounds(); !change.IsZero() && change.Year() < 2031 {
			now = change.Add(time.Duration(random.IntN(48*60)-40*60) * time.Minute)
		}
		clock := func() rules.Clock { return rules.Clock(15 * random.IntN([]int{16, 96}[random.IntN(2)])) }
		s := rules.Schedule{Days: rules.Days(1 + random.IntN(127)), Start: clock(), End: clock()}

		var wall time.Time
		want := now.Add(-3 * time.Hour)
		for ; ; want = want.Add(time.Minute) {
			_, offset := want.In(zone).Zone()
			if shown := want.UTC().Add(time.Duration(offset) * time.Second); shown.After(wall) {
				wall = shown
			}
			if !want.Before(now) && openOnTheWall(s, wall) {
				break
			}
		}
		if got := s.Opening(model.At(now), zone); got != model.At(want) {
			t.Fatalf("%+v in %v at %v opens at %v, want %v", s, zone, now.In(zone), got.In(zone), want.In(zone))
		}
	}
}

func openOnTheWall(s rules.Schedule, wall time.Time) bool {
	minute := rules.Clock(wall.Hour()*60 + wall.Minute())
	today, yesterday := s.Days.Has(wall.Weekday()), s.Days.Has((wall.Weekday()+6)%7)
	switch {
	case s.Start == s.End:
		return today
	case s.Start < s.End:
		return today && s.Start <= minute && minute < s.End
	default:
		return today && minute >= s.Start || yesterday && minute < s.End
	}
}
