package ops

import (
	"context"
	"fmt"
	"time"

	"belfry/app/model"
	"belfry/app/rules"
)

const (
	statusPeriod      = 24 * time.Hour
	maxStatusWebhooks = 50
	pingTimeout       = 5 * time.Second
)

// Ping fails when the database cannot be reached.
func (s *Ops) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	return model.Wrap(s.db.Check(ctx), "check the database")
}

// Status reports on the queues, the storage and failing webhooks. Show it only to
// administrators, because it names the webhooks of every owner.
func (s *Ops) Status(ctx context.Context) (model.Status, error) {
	status := model.Status{HasReplica: s.cfg.ReplicaURL != ""}
	for _, channel := range rules.Channels {
		traffic, err := s.channelTraffic(ctx, channel.Name)
		if err != nil {
			return status, err
		}
		status.Traffic = append(status.Traffic, traffic)
	}
	traffic, err := s.webhookTraffic(ctx)
	if err != nil {
		return status, err
	}
	status.Traffic = append(status.Traffic, traffic)
	if status.Storage, err = s.db.Storage(ctx); err != nil {
		return status, fmt.Errorf("measure the storage: %w", err)
	}
	err = s.addTroubledWebhooks(ctx, &status)
	return status, err
}

func (s *Ops) channelTraffic(ctx context.Context, channel model.Channel) (model.Traffic, error) {
	waiting, err := s.db.DeliveryBacklog(ctx, s.db.Now(), channel)
	if err != nil {
		return model.Traffic{}, fmt.Errorf("count the waiting %s deliveries: %w", channel, err)
	}
	finished, err := s.db.FinishedDeliveries(ctx, s.db.Now().Add(-statusPeriod), channel)
	if err != nil {
		return model.Traffic{}, fmt.Errorf("count the finished %s deliveries: %w", channel, err)
	}
	outage, since := s.notifier.Outage(channel), model.Time(waiting.Since)
	// Each probe resets the time of the delivery that it tries, so during an outage the
	// deliveries alone would make the wait look shorter than it is.
	if waiting.Queued > 0 {
		since = since.Earlier(outage.Since)
	}
	return model.Traffic{
		Name: string(channel), Label: rules.ChannelOf(channel).Label, IsConfigured: s.notifier.CanSend(channel),
		Queued: waiting.Queued, QueuedSince: since, Planned: waiting.Waiting - waiting.Queued,
		Sent: finished.Sent, Failed: finished.Failed, DownSince: outage.Since, DownBecause: outage.Detail,
	}, nil
}

func (s *Ops) webhookTraffic(ctx context.Context) (model.Traffic, error) {
	waiting, err := s.db.WebhookDeliveryBacklog(ctx)
	if err != nil {
		return model.Traffic{}, fmt.Errorf("count the waiting webhook deliveries: %w", err)
	}
	finished, err := s.db.FinishedWebhookDeliveries(ctx, s.db.Now().Add(-statusPeriod))
	if err != nil {
		return model.Traffic{}, fmt.Errorf("count the finished webhook deliveries: %w", err)
	}
	return model.Traffic{
		Name: "webhook", Label: "Webhooks", IsConfigured: true,
		Queued: waiting.Queued, QueuedSince: model.Time(waiting.Since), Sent: finished.Sent, Failed: finished.Failed,
	}, nil
}

func (s *Ops) addTroubledWebhooks(ctx context.Context, status *model.Status) error {
	count, err := s.db.CountTroubledWebhooks(ctx)
	if err != nil {
		return fmt.Errorf("count the failing webhooks: %w", err)
	}
	status.ProbedWebhooks, status.DisabledWebhooks = count.Probed, count.Disabled
	rows, err := s.db.TroubledWebhooks(ctx, maxStatusWebhooks)
	if err != nil {
		return fmt.Errorf("list the failing webhooks: %w", err)
	}
	for _, row := range rows {
		webhook, err := s.webhooks.LoadWebhook(ctx, s.db.Queries, row)
		if err != nil {
			return err
		}
		status.Webhooks = append(status.Webhooks, webhook)
	}
	return nil
}
