package server

import (
	"time"

	"belfry/app/model"
	"belfry/app/send"
	"belfry/jobs"
)

// A push or chat worker mostly waits for a service, and a slow one must not keep other people waiting.
const httpWorkers, spareHTTPWorkers = 64, 960

// queues is all of Belfry's background work.
func (b *Belfry) queues() ([]jobs.Queue, error) {
	notifier := b.Hub.Notifier
	mail := jobs.MailSender{Notifier: notifier, Mailer: b.Mailer, BaseURL: b.cfg.BaseURL, Now: b.DB.Now}
	deliveries, err := jobs.Deliveries(notifier, map[model.Channel]jobs.Outlet{
		model.Email: {Sender: mail, Workers: send.MailConnections},
		model.Push:  {Sender: jobs.SenderFunc(notifier.SendPush), Workers: httpWorkers, Spare: spareHTTPWorkers},
		model.Chat:  {Sender: jobs.SenderFunc(notifier.SendChat), Workers: httpWorkers, Spare: spareHTTPWorkers},
	})
	if err != nil {
		return nil, err
	}
	return append(deliveries,
		jobs.Reminders(notifier),
		jobs.SystemMail(notifier, mail),
		jobs.Snoozes(b.Hub.Inboxes),
		jobs.Bots(b.Hub.Bots),
		jobs.Branches(b.Hub.Branches),
		jobs.Webhooks(b.Hub.Endpoints),
		jobs.WebhookWaits(b.Hub.Endpoints),
		jobs.RoomReminders(b.Hub.Endpoints),
		jobs.Orphans(b.Hub.Endpoints),
		jobs.Syncs(b.Hub.Forges),
		jobs.PartialSyncs(b.Hub.Forges),
		jobs.AppChecks(b.Hub.Forges),
		jobs.Erasures(b.Hub.Forges),
		jobs.Polls(b.Hub.Tokens),
		jobs.Paths(b.Hub.PathReader),
		jobs.Leftovers(b.Hub.Tokens),
		jobs.Purges(b.DB),
		jobs.Chores(b.DB, b.chores()...),
	), nil
}

func (b *Belfry) chores() []jobs.Chore {
	return []jobs.Chore{
		{Name: "prune webhooks", Every: 10 * time.Minute, Run: b.Hub.PruneWebhooks},
		{Name: "prune listeners", Every: time.Hour, Run: b.Hub.PruneListeners},
		{Name: "prune push receipts", Every: time.Hour, Run: b.Hub.PrunePushReceipts},
		{Name: "prune deliveries", Every: time.Hour, Run: b.Hub.PruneDeliveries},
		{Name: "prune destinations", Every: time.Hour, Run: b.Hub.PruneDestinations},
		{Name: "prune inboxes", Every: 6 * time.Hour, Run: b.Hub.InboxPruner()},
		{Name: "prune threads", Every: 6 * time.Hour, Run: b.Hub.PruneThreads},
		{Name: "prune forge answers", Every: 6 * time.Hour, Run: b.Hub.PruneForgeAnswers},
		{Name: "prune excerpts", Every: time.Hour, Run: b.Hub.PruneExcerpts},
		{Name: "prune the threads of own tokens", Every: 6 * time.Hour, Run: b.Hub.PruneTokenThreads},
		{Name: "prune notices", Every: 6 * time.Hour, Run: b.Hub.PruneNotices},
		{Name: "prune idempotency keys", Every: time.Hour, Run: b.Hub.PruneIdempotencyKeys},
		{Name: "prune replies", Every: 6 * time.Hour, Run: b.Hub.PruneReplies},
		{Name: "prune credentials", Every: time.Hour, Run: b.Hub.PruneCredentials},
	}
}
