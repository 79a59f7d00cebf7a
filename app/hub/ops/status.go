package ops

import (
	"context"
	"fmt"
	"time"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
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
	count, err := s.db.CountTroubledWebhooks(ctx)
	if err != nil {
		return status, fmt.Errorf("count the failing webhooks: %w", err)
	}
	status.ProbedWebhooks, status.DisabledWebhooks = count.Probed, count.Disabled
	traffic, err := s.webhookTraffic(ctx, count)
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
	fault, err := s.notifier.ChannelFault(ctx, channel)
	if err != nil {
		return model.Traffic{}, err
	}
	traffic := model.Traffic{
		Name: string(channel), Label: rules.ChannelOf(channel).Label,
		Queued: waiting.Queued, QueuedSince: model.Time(waiting.Since), Planned: waiting.Waiting - waiting.Queued,
		Sent: finished.Sent, Failed: finished.Failed, Fault: fault,
	}
	if channel == model.Email {
		mails, err := s.db.SystemMailBacklog(ctx)
		if err != nil {
			return traffic, fmt.Errorf("count the waiting system mails: %w", err)
		}
		traffic.Queued, traffic.QueuedSince = traffic.Queued+mails.Queued, traffic.QueuedSince.Earlier(model.Time(mails.Since))
	}
	if rules.ChannelOf(channel).HasDestinations {
		count, err := s.db.CountTroubledDestinations(ctx)
		traffic.Health = healthOfMany(db.CountTroubledWebhooksRow(count))
		return traffic, model.Wrap(err, "count the failing destinations")
	}
	if s.notifier.CanSend(channel) {
		traffic.Health = fault.Health()
	}
	return traffic, nil
}

func (s *Ops) webhookTraffic(ctx context.Context, count db.CountTroubledWebhooksRow) (model.Traffic, error) {
	waiting, err := s.db.WebhookDeliveryBacklog(ctx)
	if err != nil {
		return model.Traffic{}, fmt.Errorf("count the waiting webhook deliveries: %w", err)
	}
	finished, err := s.db.FinishedWebhookDeliveries(ctx, s.db.Now().Add(-statusPeriod))
	if err != nil {
		return model.Traffic{}, fmt.Errorf("count the finished webhook deliveries: %w", err)
	}
	return model.Traffic{
		Name: "webhook", Label: "Webhooks", Health: healthOfMany(count),
		Queued: waiting.Queued, QueuedSince: model.Time(waiting.Since), Sent: finished.Sent, Failed: finished.Failed,
	}, nil
}

// healthOfMany is that of all webhooks, or all destinations. It leaves out those that a person switched off.
func healthOfMany(count db.CountTroubledWebhooksRow) model.TrafficHealth {
	switch {
	case count.Active+count.Disabled == 0:
		return model.TrafficNotSetUp
	case count.Probed == count.Active:
		return model.TrafficDown
	case count.Failing == count.Active:
		return model.TrafficFailing
	case count.Failing+count.Disabled > 0:
		return model.TrafficSomeFail
	default:
		return model.TrafficWorking
	}
}

func (s *Ops) addTroubledWebhooks(ctx context.Context, status *model.Status) error {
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
