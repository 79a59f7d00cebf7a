package input

import (
	_ "embed"
	"slices"
	"strings"

	"belfry/app/model"
)

// The file names in $GOROOT/lib/time/zoneinfo.zip. The built-in zone database
// can be asked for an exact name, but cannot be listed.
//
//go:embed zone_names.txt
var zoneList string

// ZoneNames lists every time zone, old names included, in alphabetical order.
var ZoneNames = strings.Fields(zoneList)

// ParseZone gives a time zone's name as the zone database spells it, whatever
// its letter case, and with spaces for underscores.
func ParseZone(text string) (string, error) { return parseZone("timezone", text) }

func parseZone(field, text string) (string, error) {
	name := strings.Join(strings.Fields(text), "_")
	i := slices.IndexFunc(ZoneNames, func(known string) bool { return strings.EqualFold(known, name) })
	if i < 0 {
		return "", model.Invalid(field, "%.80q is not a known time zone; use a name such as Europe/Berlin", text)
	}
	return ZoneNames[i], nil
}
