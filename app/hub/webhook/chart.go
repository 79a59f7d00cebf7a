package webhook

import (
	"context"
	"time"

	"belfry/app/model"
)

const chartDays = 14

// WebhookActivity adds up the last days of a webhook that Webhook or Webhooks has found, by the reader's calendar.
func (s *Endpoints) WebhookActivity(ctx context.Context, reader model.User, hook model.Webhook) (model.WebhookActivity, error) {
	activity := model.WebhookActivity{Webhook: hook, Days: make([]model.WebhookDay, chartDays)}
	noonOf := func(t model.Time, daysBack int) model.Time {
		year, month, day := t.In(reader.Zone()).Date()
		return model.At(time.Date(year, month, day-daysBack, 12, 0, 0, 0, reader.Zone()))
	}
	now, days := s.db.Now(), map[model.Time]*model.WebhookDay{}
	for i := range activity.Days {
		day := &activity.Days[i]
		day.Noon = noonOf(now, chartDays-1-i)
		days[day.Noon] = day
	}
	tallies, err := s.db.WebhookTallies(ctx, hook.ID, noonOf(now, chartDays))
	if err != nil {
		return activity, err
	}
	for _, tally := range tallies {
		if day := days[noonOf(tally.BeganAt, 0)]; day != nil {
			day.Succeeded += tally.Succeeded
			day.Failed += tally.Failed
		}
	}
	if activity.Waiting, err = s.db.CountWaitingWebhookDeliveries(ctx, hook.ID); err != nil {
		return activity, err
	}
	lost, err := s.db.CountRecoverableWebhookDeliveries(ctx, hook.ID)
	activity.Recoverable, activity.RecoverableSince = lost.Total, model.Time(lost.Since)
	return activity, err
}
