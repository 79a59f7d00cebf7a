package rest

import (
	"cmp"
	"context"
	"net/http"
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
