package model

import "time"

const (
	// MaxListeners is how many listeners one person may have. Each holds at most one poll open.
	MaxListeners = 20
	// ListenerLife is how long a listener is kept after its last poll.
	ListenerLife = 7 * 24 * time.Hour
	// ListenerWait is the longest that a poll is held open. Some proxies end a request that is silent for 30 seconds.
	ListenerWait = 25 * time.Second
)

// Listener is what sets apart a webhook whose deliveries `belfry listen` fetches. Belfry never connects to its URL.
type Listener struct {
	UserID      UserID
	Machine     string
	IsConnected bool
	SeenAt      Time
}

// RemovedAt is when the listener is deleted, unless it polls before then.
func (l Listener) RemovedAt() Time { return l.SeenAt.Add(ListenerLife) }
