package server

import (
	"time"

	"belfry/jobs"
)

// queues is all of Belfry's background work.
func (b *Belfry) queues() []jobs.Queue {
	return []jobs.Queue{
		jobs.Snoozes(b.Hub.Inboxes),
		jobs.Push(b.Hub.Notifier),
		jobs.Webhooks(b.Hub.Endpoints),
		jobs.Mail(b.Hub.Notifier, b.Mailer, b.cfg.BaseURL, b.DB.Now),
		jobs.Syncs(b.Hub.Forges),
		jobs.Chores(b.DB, b.chores()...),
	}
}

func (b *Belfry) chores() []jobs.Chore {
	return []jobs.Chore{
		{Name: "prune webhooks", Every: 10 * time.Minute, Run: b.Hub.PruneWebhooks},
		{Name: "prune push receipts", Every: time.Hour, Run: b.Hub.PrunePushReceipts},
		{Name: "prune mail and push", Every: time.Hour, Run: b.Hub.PruneDeliveries},
		{Name: "prune inboxes", Every: 6 * time.Hour, Run: b.Hub.InboxPruner()},
		{Name: "prune threads", Every: 6 * time.Hour, Run: b.Hub.PruneThreads},
		{Name: "prune credentials", Every: time.Hour, Run: b.Hub.PruneCredentials},
	}
}
