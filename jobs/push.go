package jobs

import (
	"belfry/app/hub"
	"belfry/app/model"
)

// A worker mostly waits for a push service, and a slow one must not keep other people waiting.
const pushWorkers = 64

// Push is the queue that sends to browsers. Without keys it still runs, to log
// that push is not configured.
func Push(h *hub.Hub) Queue { return deliveries(h, model.Push, pushWorkers, h.SendPush) }
