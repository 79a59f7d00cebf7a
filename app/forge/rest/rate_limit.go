package rest

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"belfry/app/netfault"
)

// The bounds of a wait for a rate limit. GitHub asks for a minute when its answer gives no time.
const (
	shortestWait = time.Minute
	longestWait  = time.Hour
)

// isRateLimit tells GitHub's 403 for a rate limit from its 403 for a missing permission.
func isRateLimit(header http.Header, message string) bool {
	return header.Get("Retry-After") != "" || header.Get("X-RateLimit-Remaining") == "0" ||
		strings.Contains(strings.ToLower(message), "rate limit")
}

// LimitWait is how long a rate limit lasts, by the headers of its answer.
func LimitWait(header http.Header) time.Duration {
	return min(max(requestedWait(header), shortestWait), longestWait)
}

// requestedWait is how long the headers say to wait. It measures a reset time against the
// forge's clock, which need not agree with ours.
func requestedWait(header http.Header) time.Duration {
	if wait := netfault.RetryAfter(header, cmp.Or(Date(header), time.Now())); wait > 0 {
		return wait
	}
	for _, prefix := range []string{"X-RateLimit-", "RateLimit-"} {
		reset, err := strconv.ParseInt(header.Get(prefix+"Reset"), 10, 64)
		if err != nil {
			continue
		}
		if header.Get(prefix+"Remaining") == "0" {
			return time.Unix(reset, 0).Sub(Date(header))
		}
	}
	return 0
}

// quota is what an answer says of the rate limit. It is zero if the answer says nothing.
type quota struct {
	limit, left int
	resetsIn    time.Duration
}

func quotaOf(header http.Header) quota {
	for _, prefix := range []string{"X-RateLimit-", "RateLimit-"} {
		limit, _ := strconv.Atoi(header.Get(prefix + "Limit"))
		if left, err := strconv.Atoi(header.Get(prefix + "Remaining")); err == nil {
			reset, _ := strconv.ParseInt(header.Get(prefix+"Reset"), 10, 64)
			return quota{limit, left, min(max(time.Unix(reset, 0).Sub(Date(header)), shortestWait), longestWait)}
		}
	}
	return quota{}
}

// QuotaWait is how long work that can wait should: until the rate limit is reset, if the headers say that over half of it is used.
func QuotaWait(header http.Header) time.Duration {
	if q := quotaOf(header); q.left < q.limit/2 {
		return q.resetsIn
	}
	return 0
}
