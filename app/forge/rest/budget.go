package rest

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// Budget limits the requests that are made with one context. They may run at once, but the caller
// must not use its fields or HasQuota while any is running.
type Budget struct {
	// Reserve is the share of the forge's rate limit that these requests leave for others.
	Reserve float64
	// Timeout, if set, replaces the usual time that a request may take.
	Timeout time.Duration
	// Answers, if set, makes the requests conditional.
	Answers Answers
	// Answered counts the requests that the forge has answered.
	Answered int

	mu    sync.Mutex // held by a request that uses Answers, Answered or quota
	quota quota
}

type budgetKey struct{}

// WithBudget gives a context whose requests keep to a budget. The caller may change that between requests.
func WithBudget(ctx context.Context, budget *Budget) context.Context {
	return context.WithValue(ctx, budgetKey{}, budget)
}

func budgetOf(ctx context.Context) *Budget {
	budget, _ := ctx.Value(budgetKey{}).(*Budget)
	return cmp.Or(budget, &Budget{})
}

// HasQuota tells whether the forge has said that it limits requests.
func (b *Budget) HasQuota() bool { return b.quota.limit > 0 }

// allow refuses a call that would use the reserve.
func (b *Budget) allow(call string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.Reserve == 0 || !b.HasQuota() || float64(b.quota.left) > b.Reserve*float64(b.quota.limit) {
		return nil
	}
	return &Error{Fault: Reserved, Call: call, Detail: "not sent", Wait: b.quota.resetsIn}
}

func (b *Budget) note(header http.Header) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.Answered++
	// GitHub has separate limits for search and GraphQL.
	if q := quotaOf(header); q.limit > 0 && cmp.Or(header.Get("X-RateLimit-Resource"), "core") == "core" {
		b.quota = q
	}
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
