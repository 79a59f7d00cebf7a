package input_test

import (
	"strings"
	"testing"

	"belfry/app/input"
	"belfry/app/model"
)

func TestZonesAreAcceptedInAnySpelling(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Asia/Calcutta":          "Asia/Calcutta",
		"Europe/Kiev":            "Europe/Kiev",
		"europe/berlin":          "Europe/Berlin",
		"america/new  york":      "America/New_York",
		"AMERICA/PORT-AU-PRINCE": "America/Port-au-Prince",
		"utc":                    "UTC",
	} {
		if got, err := input.ParseZone(text); got != want || err != nil {
			t.Errorf("ParseZone(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestUnknownZoneIsRefusedByName(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"Mars/Olympus", "Local", "", "Europe"} {
		_, err := input.ParseZone(text)
		if model.KindOf(err) != model.KindInvalid || !strings.HasPrefix(err.Error(), `timezone: "`+text+`"`) {
			t.Errorf("ParseZone(%q) gave %v", text, err)
		}
	}
}

func TestEveryListedZoneLoads(t *testing.T) {
	t.Parallel()
	for _, name := range input.ZoneNames {
		if got := model.Zone(name).String(); got != name {
			t.Errorf("%s loads as %s", name, got)
		}
	}
}
