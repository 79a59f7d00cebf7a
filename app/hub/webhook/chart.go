package webhook

import (
	"context"
	"fmt"
	"time"

	"belfry/app/model"
)

const chartDays = 14

// WebhookActivity counts a webhook's attempts on each of the last days, in the reader's time zone.
// It checks no permission: the webhook must come from Webhook or Webhooks, which do.
func (e *Endpoints) WebhookActivity(ctx context.Context, reader model.User, hook model.Webhook) (model.WebhookActivity, error) {
	activity := model.WebhookActivity{Webhook: hook, Days: make([]model.WebhookDay, chartDays)}
	noonOf := func(t model.Time, daysBack int) model.Time {
		year, month, day := t.In(reader.Zone()).Date()
		return model.At(time.Date(year, month, day-daysBack, 12, 0, 0, 0, reader.Zone()))
	}
	now, days := e.db.Now(), map[model.Time]*model.WebhookDay{}
	for i := range activity.Days {
		day := &activity.Days[i]
		day.Noon = noonOf(now, chartDays-1-i)
		days[day.Noon] = day
	}
	tallies, err := e.db.WebhookTallies(ctx, hook.ID, noonOf(now, chartDays))
	if err != nil {
		return activity, fmt.Errorf("read the attempt counts of webhook %d: %w", hook.ID, err)
	}
	for _, tally := range tallies {
		if day := days[noonOf(tally.BeganAt, 0)]; day != nil {
			day.Succeeded += tally.Succeeded
			day.Failed += tally.Failed
		}
	}
	if activity.Waiting, err = e.db.CountWaitingWebhookDeliveries(ctx, hook.ID); err != nil {
		return activity, fmt.Errorf("count the waiting deliveries of webhook %d: %w", hook.ID, err)
	}
	if activity.AwaitingPaths, err = e.db.CountWebhookWaits(ctx, hook.ID); err != nil {
		return activity, fmt.Errorf("count the events of webhook %d that wait for paths: %w", hook.ID, err)
	}
	// An event that Belfry only passes on leaves its repository awaited.
	if hook.Owner.Awaited != "" {
		hasHadEvents, err := e.db.HasWebhookHadEvents(ctx, hook.ID)
		if err != nil {
			return activity, fmt.Errorf("look for the events of webhook %d: %w", hook.ID, err)
		}
		activity.AwaitsFirstEvent = !hasHadEvents
	}
	lost, err := e.db.CountRecoverableWebhookDeliveries(ctx, hook.ID)
	if err != nil {
		return activity, fmt.Errorf("count the recoverable deliveries of webhook %d: %w", hook.ID, err)
	}
	activity.Recoverable, activity.RecoverableSince = lost.Total, model.Time(lost.Since)
	return activity, nil
}
