package model

import (
	"sync"
	"time"
)

var zones sync.Map // name → *time.Location; loading one parses its whole history

// Zone is the time zone with a name that was checked when it was stored. No
// name means UTC.
func Zone(name string) *time.Location {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location)
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return time.UTC
	}
	zones.Store(name, zone)
	return zone
}
