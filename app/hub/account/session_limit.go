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

// attemptID has a fixed size, however long a login someone types.
type attemptID [sha256.Size]byte

func attemptKey(login, clientIP string) attemptID {
	return sha256.Sum256([]byte(clientIP + " " + login))
}

// attempts counts tries in the last minute. A try counts from its start, so
// that many at once cannot slip past the limit.
type attempts struct {
	mu      sync.Mutex
	recent  map[attemptID][]model.Time
	sweptAt model.Time
}

// try counts an attempt, unless the limit is reached.
func (a *attempts) try(who attemptID, now model.Time) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	old := func(t model.Time) bool { return now.Sub(t) >= attemptWindow }
	if a.recent == nil {
		a.recent = map[attemptID][]model.Time{}
	}
	if old(a.sweptAt) {
		a.sweptAt = now
		maps.DeleteFunc(a.recent, func(_ attemptID, times []model.Time) bool { return len(times) == 0 || old(slices.Max(times)) })
	}
	a.recent[who] = slices.DeleteFunc(a.recent[who], old)
	if len(a.recent[who]) >= maxAttempts {
		return false
	}
	a.recent[who] = append(a.recent[who], now)
	return true
}

// forgive takes back an attempt that succeeded.
func (a *attempts) forgive(who attemptID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if times := a.recent[who]; len(times) > 0 {
		a.recent[who] = times[:len(times)-1]
	}
}
