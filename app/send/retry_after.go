package send

import (
	"net/http"
	"strconv"
	"time"
)

// RetryAfter is the wait that an answer's Retry-After asks for, in seconds or
// as a date. It is zero when there is none.
func RetryAfter(header http.Header, now time.Time) time.Duration {
	value := header.Get("Retry-After")
	if value == "" {
		return 0
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(0, date.Sub(now))
	}
	seconds, _ := strconv.ParseUint(value, 10, 31) // on overflow this is the maximum; on other errors, 0
	return time.Duration(seconds) * time.Second
}
