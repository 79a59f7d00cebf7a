package input_test

import (
	"strings"
	"testing"
	"time"

	"belfry/app/input"
	"belfry/app/model"
)

func TestUntil(t *testing.T) {
	t.Parallel()
	now, zone := model.At(time.Date(2026, 3, 28, 0, 0, 0, 0, time.UTC)), model.Zone("Europe/Berlin") // the Saturday before the clocks change
	for text, want := range map[string]string{
		" Tomorrow ":           "2026-03-29 08:00 +02",
		"next week":            "2026-03-30 08:00 +02",
		"2H":                   "2026-03-28 03:00 +01",
		"1h 30m":               "2026-03-28 02:30 +01",
		"1w":                   "2026-04-04 02:00 +02",
		"2026-04-01":           "2026-04-01 08:00 +02",
		"2026-04-01 12:30":     "2026-04-01 12:30 +02",
		"2026-04-01t12:30:00z": "2026-04-01 14:30 +02",
	} {
		if got, err := input.ParseUntil("until", text, now, zone); err != nil || got.In(zone).Format("2006-01-02 15:04 -07") != want {
			t.Errorf("%q gave %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"soon", "-2h", "0", "2020-01-01", "1960-01-01T00:00:00Z", "9999-12-31T23:59:59-12:00", "99999999999h"} {
		if _, err := input.ParseUntil("until", text, now, zone); err == nil || !strings.HasPrefix(err.Error(), "until: ") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
