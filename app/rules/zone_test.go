package rules_test

import (
	"strings"
	"testing"

	"belfry/app/model"
	"belfry/app/rules"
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
		if got, err := rules.ParseZone(text); got != want || err != nil {
			t.Errorf("ParseZone(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestUnknownZoneIsRefusedByName(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"Mars/Olympus", "Local", "", "Europe"} {
		_, err := rules.ParseZone(text)
		if model.KindOf(err) != model.KindInvalid || !strings.HasPrefix(err.Error(), `timezone: "`+text+`"`) {
			t.Errorf("ParseZone(%q) gave %v", text, err)
		}
	}
}

func TestEveryListedZoneLoads(t *testing.T) {
	t.Parallel()
	for _, name := range rules.ZoneNames {
		if got := model.Zone(name).String(); got != name {
			t.Errorf("%s loads as %s", name, got)
		}
	}
}
