package forge

import (
	"strings"
	"time"

	"belfry/app/model"
)

// Time is a date in a forge's JSON. One that cannot be read is zero, because
// an odd date must not lose an event.
type Time struct{ model.Time }

var timeLayouts = []string{
	time.RFC3339,
	"2006-01-02 15:04:05 -0700",
	"2006-01-02 15:04:05 Z07:00",
	"2006-01-02 15:04:05 MST",
	"2006-01-02T15:04:05-0700",
}

// UnmarshalJSON reads the layouts that forges use.
func (t *Time) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `" `)
	for _, layout := range timeLayouts {
		// A year past 9999 could not be encoded as JSON again.
		if parsed, err := time.Parse(layout, text); err == nil && parsed.UTC().Year() <= 9999 {
			t.Time = model.At(parsed)
			break
		}
	}
	return nil
}

// WholeSecond drops the milliseconds, as most of a forge's dates do. If Belfry stored 12:00:00.500,
// a change that happened just afterwards, which the forge dates 12:00:00, would look older.
func WholeSecond(t model.Time) model.Time { return model.At(t.UTC().Truncate(time.Second)) }
