package netfault

import (
	"math"
	"net/http"
	"strconv"
	"time"
)

// RetryAfter is the wait that an answer's Retry-After asks for, in seconds or as a date. It is zero when there is none.
// Some chat services give fractions of a second.
func RetryAfter(header http.Header, now time.Time) time.Duration {
	value := header.Get("Retry-After")
	if date, err := http.ParseTime(value); err == nil {
		return max(0, date.Sub(now))
	}
	if seconds, _ := strconv.ParseFloat(value, 64); seconds > 0 {
		return time.Duration(min(seconds, math.MaxInt32) * float64(time.Second))
	}
	return 0
}
