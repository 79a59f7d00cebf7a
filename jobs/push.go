package jobs

import (
	"belfry/app/hub/notify"
	"belfry/app/model"
)

// A worker mostly waits for a push service, and a slow one must not keep other people waiting.
const pushWorkers = 64

// Push is the queue that sends to browsers. Without keys it still runs, to log
// that push is not configured.
func Push(notifier *notify.Notifier) Queue {
	return deliveries(notifier, model.Push, pushWorkers, notifier.SendPush)
}
