package model

import (
	"database/sql/driver"
	"encoding/json"
	"time"
)

// Time is an instant in Unix milliseconds. Zero means none: it is stored as
// NULL and written to JSON as null.
type Time int64

// LongAgo is a time that has always passed, for work that is due at once.
const LongAgo Time = 1

// At converts t. The zero time, and anything before 1970, is none.
func At(t time.Time) Time { return Time(max(0, t.UnixMilli())) }

// UTC converts t, giving the zero time for none.
func (t Time) UTC() time.Time {
	if t == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(t)).UTC()
}

// In is t on the wall clocks of zone.
func (t Time) In(zone *time.Location) time.Time { return t.UTC().In(zone) }

// Add is t, d later.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// Sub is how long after u it is at t.
func (t Time) Sub(u Time) time.Duration { return time.Duration(t-u) * time.Millisecond }

// Earlier is the earlier of t and u, where none counts as never.
func (t Time) Earlier(u Time) Time {
	if t == 0 || u == 0 {
		return t + u
	}
	return min(t, u)
}

func (t Time) String() string { return t.UTC().Format(time.RFC3339) }

// MarshalJSON writes RFC 3339, or null.
func (t Time) MarshalJSON() ([]byte, error) {
	if t == 0 {
		return []byte("null"), nil
	}
	return t.UTC().MarshalJSON()
}

// UnmarshalJSON reads RFC 3339, or null.
func (t *Time) UnmarshalJSON(data []byte) error {
	var std time.Time
	err := json.Unmarshal(data, &std)
	*t = At(std)
	return err
}

// Value implements driver.Valuer.
func (t Time) Value() (driver.Value, error) { return zeroAsNull(int64(t)) }

// Scan implements sql.Scanner.
func (t *Time) Scan(src any) error { return nullAsZero((*int64)(t), src) }
