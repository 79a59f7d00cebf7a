package webhook

import (
	"cmp"
	"context"
	"slices"
	"time"

	"belfry/app/model"
	"belfry/app/payload"
	"belfry/db"
)

// attemptsShown bounds a delivery's detail: a probe a minute adds up to thousands.
const attemptsShown = 50

// WebhookLog is one page of the deliveries of webhooks that Webhook or Webhooks has found.
func (s *Endpoints) WebhookLog(ctx context.Context, hooks []model.Webhook, filter model.WebhookLogFilter, paging model.Paging) (model.Page[model.WebhookDelivery], error) {
	statuses := model.WebhookStatuses
	if filter.Status != "" {
		statuses = []model.WebhookStatus{filter.Status}
	}
	// The index has each webhook's deliveries of each status in order, so the page is a merge of those runs.
	var newest []model.WebhookDelivery
	run := db.WebhookLogParams{Event: filter.Event, Before: paging.Before, Size: paging.Limit + 1}
	for _, hook := range hooks {
		for _, status := range statuses {
			run.WebhookID, run.Status = hook.ID, status
			rows, err := s.db.WebhookLog(ctx, run)
			if err != nil {
				return model.Page[model.WebhookDelivery]{}, err
			}
			for _, row := range rows {
				newest = append(newest, webhookDeliveryOf(hook, row.WebhookDelivery, row.Name, row.Message))
			}
			// A delivery that ends between two reads is in both runs. The later reading stands.
			slices.Reverse(newest)
			slices.SortStableFunc(newest, func(a, b model.WebhookDelivery) int { return cmp.Compare(b.Position, a.Position) })
			newest = slices.CompactFunc(newest, func(a, b model.WebhookDelivery) bool { return a.Position == b.Position })
			if int64(len(newest)) >= run.Size {
				newest, run.After = newest[:run.Size], newest[run.Size-1].Position
			}
		}
	}
	return model.NewPage(newest, paging, func(d model.WebhookDelivery) int64 { return d.Position }), nil
}

// WebhookDelivery is one delivery of a webhook that Webhook or Webhooks has found.
func (s *Endpoints) WebhookDelivery(ctx context.Context, hook model.Webhook, name string) (detail model.WebhookDeliveryDetail, err error) {
	row, err := webhookDeliveryNamed(ctx, s.db.Queries, hook.ID, name)
	if err != nil {
		return detail, err
	}
	detail.WebhookDelivery = webhookDeliveryOf(hook, row.WebhookDelivery, row.Name, row.Message)
	body := row.Body
	if hook.Format.IsChat() {
		if _, body, err = payload.Render(hook.Format, body, s.cfg.BaseURL); err != nil {
			return detail, err
		}
	}
	attempts, err := s.db.WebhookAttempts(ctx, detail.Position, detail.Attempts, attemptsShown)
	detail.Payload, detail.History = string(body), model.Map(attempts, func(a db.WebhookAttempt) model.Attempt {
		return model.Attempt{
			Number: a.Number, At: a.StartedAt, Duration: time.Duration(a.Microseconds) * time.Microsecond, URL: a.URL, Headers: a.Headers,
			Status: int(a.Status), Reply: a.Reply, Fault: a.Fault, Detail: a.Detail,
		}
	})
	return detail, err
}

func webhookDeliveryOf(hook model.Webhook, row db.WebhookDelivery, eventID, message string) model.WebhookDelivery {
	delivery := model.WebhookDelivery{
		ID: webhookDeliveryName(eventID, row.ID), Position: row.ID, Webhook: hook, Event: row.Event, EventID: eventID, Message: message,
		Status: row.Status, Attempts: row.Attempts, Problem: row.Problem,
		IsRedelivery: row.IsRedelivery, HasRedelivery: row.HasRedelivery, CreatedAt: row.CreatedAt,
	}
	if row.DueAt == atOnce || row.DueAt != 0 && hook.ProbeAt == 0 {
		delivery.DueAt = max(row.DueAt, row.CreatedAt)
	}
	return delivery
}
