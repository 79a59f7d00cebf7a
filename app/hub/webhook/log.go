package webhook

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"belfry/app/chat"
	"belfry/app/model"
	"belfry/app/payload"
	"belfry/db"
)

// attemptsShown limits the attempts listed for one delivery. With a probe every minute there can be thousands.
const attemptsShown = 50

// WebhookLog is one page of the deliveries of some webhooks. It checks no permission:
// the webhooks must come from Webhook or Webhooks, which do.
func (e *Endpoints) WebhookLog(ctx context.Context, hooks []model.Webhook, filter model.WebhookLogFilter, paging model.Paging) (model.Page[model.WebhookDelivery], error) {
	statuses := model.WebhookStatuses
	if filter.Status != "" {
		statuses = []model.WebhookStatus{filter.Status}
	}
	// The index orders deliveries only within one webhook and status, so each such pair
	// is queried separately and the results are merged.
	var newest []model.WebhookDelivery
	query := db.WebhookLogParams{Event: filter.Event, Before: paging.Before, Size: paging.Limit + 1}
	for _, hook := range hooks {
		for _, status := range statuses {
			query.WebhookID, query.Status = hook.ID, status
			rows, err := e.db.WebhookLog(ctx, query)
			if err != nil {
				return model.Page[model.WebhookDelivery]{}, fmt.Errorf("list the deliveries of webhook %d: %w", hook.ID, err)
			}
			for _, row := range rows {
				newest = append(newest, webhookDeliveryOf(hook, row.WebhookDelivery, row.Name, row.Message))
			}
			// A delivery whose status changes between two queries appears in both results.
			// Reversing before the stable sort keeps the copy that was read later.
			slices.Reverse(newest)
			slices.SortStableFunc(newest, func(a, b model.WebhookDelivery) int { return cmp.Compare(b.Position, a.Position) })
			newest = slices.CompactFunc(newest, func(a, b model.WebhookDelivery) bool { return a.Position == b.Position })
			if int64(len(newest)) >= query.Size {
				newest, query.After = newest[:query.Size], newest[query.Size-1].Position
			}
		}
	}
	return model.NewPage(newest, paging, func(d model.WebhookDelivery) int64 { return d.Position }), nil
}

// WebhookDelivery is one delivery with its payload and attempts. It checks no permission:
// the webhook must come from Webhook or Webhooks, which do.
func (e *Endpoints) WebhookDelivery(ctx context.Context, hook model.Webhook, name string) (detail model.WebhookDeliveryDetail, err error) {
	row, err := webhookDeliveryNamed(ctx, e.db.Queries, hook.ID, name)
	if err != nil {
		return detail, err
	}
	detail.WebhookDelivery = webhookDeliveryOf(hook, row.WebhookDelivery, row.Name, row.Message)
	request := chat.Request{Method: http.MethodPost, Body: row.Body}
	if row.RelayedSize > 0 {
		relayed, err := e.relayedRequest(ctx, row.WebhookDelivery.PayloadID)
		if err != nil {
			return detail, err
		}
		request.Body = relayed.Payload
	} else if service := serviceOf(hook.Format); service != nil {
		stored := payload.Stored{Envelope: row.Body, DiscreetMessage: row.DiscreetMessage}
		message, err := e.chatMessage(ctx, stored, detail.ID, hook.Format, hook.IsPrivateShown)
		if err != nil {
			return detail, err
		}
		// Some services have part of the address in the body, so it is written for the address as it is shown.
		request = service.Write(model.ChatAddress{URL: hook.URL, Room: hook.Room}, message)
	}
	attempts, err := e.db.WebhookAttempts(ctx, detail.Position, detail.Attempts, attemptsShown)
	if err != nil {
		return detail, fmt.Errorf("list the attempts of webhook delivery %d: %w", detail.Position, err)
	}
	detail.Method, detail.Payload, detail.History = request.Method, string(request.Body), model.Map(attempts, func(a db.WebhookAttempt) model.Attempt {
		return model.Attempt{
			Number: a.Number, At: a.StartedAt, Duration: time.Duration(a.Microseconds) * time.Microsecond, URL: a.URL, Headers: a.Headers,
			Status: int(a.Status), Reply: a.Reply, Fault: a.Fault, Detail: a.Detail,
		}
	})
	return detail, nil
}

func webhookDeliveryOf(hook model.Webhook, row db.WebhookDelivery, eventID, message string) model.WebhookDelivery {
	delivery := model.WebhookDelivery{
		ID: webhookDeliveryName(eventID, row.ID), Position: row.ID, Webhook: hook, Event: row.Event, EventID: eventID, Message: message,
		Status: row.Status, Attempts: row.Attempts, Problem: row.Problem,
		IsRedelivery: row.IsRedelivery, HasRedelivery: row.HasRedelivery, IsOutdated: row.IsOutdated, IsSkipped: row.IsSkipped, CreatedAt: row.CreatedAt,
	}
	if row.DueAt == atOnce || row.DueAt != 0 && hook.ProbeAt == 0 {
		delivery.DueAt = max(row.DueAt, row.CreatedAt, hook.ReadyAt)
	}
	return delivery
}
