package jobs

import (
	"sync/atomic"
	"time"

	"belfry/app/hub/webhook"
	"belfry/app/model"
)

// Every webhook may have one request in flight, whatever the others do, so none ever waits for another.
// Its further requests, and the payloads that it reads ahead, come out of what all webhooks share.
const (
	sharedRequests = 768
	sharedBytes    = 12 << 20
	// promptAnswer is the longest that an endpoint may take and still count as prompt.
	promptAnswer = time.Second
)

// standing is what an endpoint's latest attempt says of it. Its value is how many thirds of a shared
// bound may be in use for it to get more. So endpoints that hang leave room for those that answer.
type standing int64

const (
	unproven standing = 1 + iota // it has failed, or has not answered since its lane began to run
	slow
	prompt
)

func standingAfter(outcome webhook.Outcome) standing {
	switch {
	case outcome.Fault != model.NoFault:
		return unproven
	case outcome.Duration > promptAnswer:
		return slow
	default:
		return prompt
	}
}

// sharedBound is an amount that all webhooks borrow from. Nobody waits for it:
// a lane that gets none has a request in flight, and asks again when that ends.
type sharedBound struct {
	limit int64
	used  atomic.Int64
}

func (b *sharedBound) borrow(amount int64, by standing) bool {
	for {
		used := b.used.Load()
		if used+amount > b.limit*int64(by)/int64(prompt) {
			return false
		}
		if b.used.CompareAndSwap(used, used+amount) {
			return true
		}
	}
}

func (b *sharedBound) giveBack(amount int64) { b.used.Add(-amount) }
