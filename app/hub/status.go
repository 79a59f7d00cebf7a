package hub

import (
	"context"
	"time"

	"belfry/app/model"
)

const (
	statusPeriod      = 24 * time.Hour
	maxStatusWebhooks = 50
	pingTimeout       = 5 * time.Second
)

// Ping fails when the database cannot be reached.
func (h *Hub) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	return h.db.Check(ctx)
}

// Status is for administrators: it names the webhooks of every owner.
func (h *Hub) Status(ctx context.Context) (model.Status, error) {
	status := model.Status{HasReplica: h.cfg.ReplicaURL != ""}
	for _, channel := range model.Channels {
		traffic, err := h.channelTraffic(ctx, channel)
		if err != nil {
			return status, err
		}
		status.Traffic = append(status.Traffic, traffic)
	}
	traffic, err := h.webhookTraffic(ctx)
	if err != nil {
		return status, err
	}
	status.Traffic = append(status.Traffic, traffic)
	if status.Storage, err = h.db.Storage(ctx); err != nil {
		return status, err
	}
	err = h.addTroubledWebhooks(ctx, &status)
	return status, err
}

func (h *Hub) channelTraffic(ctx context.Context, channel model.Channel) (model.Traffic, error) {
	waiting, err := h.db.DeliveryBacklog(ctx, h.Now(), channel)
	if err != nil {
		return model.Traffic{}, err
	}
	finished, err := h.db.FinishedDeliveries(ctx, h.Now().Add(-statusPeriod), channel)
	outage, since := h.Outage(channel), model.Time(waiting.Since)
	if waiting.Queued > 0 { // each probe renews the time of the row that it tries
		since = since.Earlier(outage.Since)
	}
	return model.Traffic{
		Name: string(channel), Label: channel.Label(), IsConfigured: h.CanSend(channel),
		Queued: waiting.Queued, QueuedSince: since, Planned: waiting.Waiting - waiting.Queued,
		Sent: finished.Sent, Failed: finished.Failed, DownSince: outage.Since, DownBecause: outage.Detail,
	}, err
}

func (h *Hub) webhookTraffic(ctx context.Context) (model.Traffic, error) {
	waiting, err := h.db.WebhookDeliveryBacklog(ctx)
	if err != nil {
		return model.Traffic{}, err
	}
	finished, err := h.db.FinishedWebhookDeliveries(ctx, h.Now().Add(-statusPeriod))
	return model.Traffic{
		Name: "webhook", Label: "Webhooks", IsConfigured: true,
		Queued: waiting.Queued, QueuedSince: model.Time(waiting.Since), Sent: finished.Sent, Failed: finished.Failed,
	}, err
}

func (h *Hub) addTroubledWebhooks(ctx context.Context, status *model.Status) error {
	count, err := h.db.CountTroubledWebhooks(ctx)
	if err != nil {
		return err
	}
	status.ProbedWebhooks, status.DisabledWebhooks = count.Probed, count.Disabled
	rows, err := h.db.TroubledWebhooks(ctx, maxStatusWebhooks)
	for _, row := range rows {
		webhook, err := h.loadWebhook(ctx, h.db.Queries, row)
		if err != nil {
			return err
		}
		status.Webhooks = append(status.Webhooks, webhook)
	}
	return err
}
