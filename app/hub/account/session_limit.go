package account

import (
	"crypto/sha256"
	"maps"
	"slices"
	"sync"
	"time"

	"belfry/app/model"
)

const (
	maxAttempts   = 10
	attemptWindow = time.Minute
)

// attemptID identifies a login and an IP address. It is a hash, so that a very long login takes no more memory.
type attemptID [sha256.Size]byte

func attemptKey(login, clientIP string) attemptID {
	return sha256.Sum256([]byte(clientIP + " " + login))
}

// attempts is a rate limiter that counts the attempts of the last minute. An attempt is counted
// before its result is known, so that concurrent attempts cannot exceed the limit.
type attempts struct {
	mu       sync.Mutex
	recent   map[attemptID][]model.Time
	prunedAt model.Time
}

// try counts an attempt, unless the limit is reached.
func (a *attempts) try(key attemptID, now model.Time) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	old := func(t model.Time) bool { return now.Sub(t) >= attemptWindow }
	if a.recent == nil {
		a.recent = map[attemptID][]model.Time{}
	}
	if old(a.prunedAt) {
		a.prunedAt = now
		maps.DeleteFunc(a.recent, func(_ attemptID, times []model.Time) bool { return len(times) == 0 || old(slices.Max(times)) })
	}
	a.recent[key] = slices.DeleteFunc(a.recent[key], old)
	if len(a.recent[key]) >= maxAttempts {
		return false
	}
	a.recent[key] = append(a.recent[key], now)
	return true
}

// refund takes back an attempt that succeeded.
func (a *attempts) refund(key attemptID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if times := a.recent[key]; len(times) > 0 {
		a.recent[key] = times[:len(times)-1]
	}
}
