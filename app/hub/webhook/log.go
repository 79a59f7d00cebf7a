package webhook

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// WebhookLog is one page of the deliveries of some webhooks. It checks no permission:
// the webhooks must come from Webhook or Webhooks, which do.
func (e *Endpoints) WebhookLog(ctx context.Context, hooks []model.Webhook, filter model.WebhookLogFilter, paging model.Paging) (page model.Page[model.WebhookDelivery], err error) {
	query := db.WebhookLogParams{Event: filter.Event, Before: paging.Before, Size: paging.Limit + 1}
	newest, err := e.searchLog(ctx, hooks, filter, query.Before, query.Size)
	if err != nil {
		return page, err
	}
	newest = mergeNewest(newest, &query)
	if filter.Search != "" {
		query.Event = input.LoggedEvent(filter.Search, hooks)
	}
	if filter.Delivery != "" || filter.Thread != "" || filter.Event != "" && !strings.EqualFold(string(filter.Event), string(query.Event)) {
		hooks = nil // the search has found all that there is
	}
	// An index orders deliveries only within one webhook and status, or one webhook and event,
	// so each such pair is queried separately and the results are merged.
	statuses := []model.WebhookStatus{filter.Status}
	if filter.Status == "" && query.Event == "" {
		statuses = model.WebhookStatuses
	} else if filter.Status == "" {
		statuses = []model.WebhookStatus{model.WebhookPending, ""} // the index of events has only those that have ended
	}
	for _, hook := range hooks {
		for _, status := range statuses {
			query.WebhookID, query.Status = hook.ID, status
			rows, err := e.logRows(ctx, query)
			if err != nil {
				return page, err
			}
			for _, row := range rows {
				newest = append(newest, webhookDeliveryOf(hook, row.WebhookDelivery, row.Name, row.Message))
			}
			newest = mergeNewest(newest, &query)
		}
	}
	return model.NewPage(newest, paging, func(d model.WebhookDelivery) int64 { return d.Position }), nil
}

// logRows goes by the status where that is the rarer of the two, since nearly all of a log is delivered.
func (e *Endpoints) logRows(ctx context.Context, query db.WebhookLogParams) ([]db.WebhookLogRow, error) {
	if query.Event == "" || query.Status == model.WebhookPending || query.Status == model.WebhookFailed {
		rows, err := e.db.WebhookLog(ctx, query)
		return rows, model.Wrap(err, "list the deliveries of webhook %d", query.WebhookID)
	}
	rows, err := e.db.WebhookLogOfEvent(ctx, db.WebhookLogOfEventParams(query))
	return model.Map(rows, func(row db.WebhookLogOfEventRow) db.WebhookLogRow { return db.WebhookLogRow(row) }),
		model.Wrap(err, "list the deliveries of an event to webhook %d", query.WebhookID)
}

// mergeNewest puts deliveries in order. Once they fill a page, it has the query leave out older ones.
func mergeNewest(newest []model.WebhookDelivery, query *db.WebhookLogParams) []model.WebhookDelivery {
	// A delivery whose status changes between two queries appears in both results.
	// Reversing before the stable sort keeps the copy that was read later.
	slices.Reverse(newest)
	slices.SortStableFunc(newest, func(a, b model.WebhookDelivery) int { return cmp.Compare(b.Position, a.Position) })
	newest = slices.CompactFunc(newest, func(a, b model.WebhookDelivery) bool { return a.Position == b.Position })
	if int64(len(newest)) >= query.Size {
		newest, query.After = newest[:query.Size], newest[query.Size-1].Position
	}
	return newest
}

func webhookDeliveryOf(hook model.Webhook, row db.WebhookDelivery, eventID, message string) model.WebhookDelivery {
	delivery := model.WebhookDelivery{
		ID: webhookDeliveryName(eventID, row.ID), Position: row.ID, Webhook: hook, Event: row.Event, EventID: eventID, Message: message,
		Status: row.Status, Attempts: row.Attempts, Problem: row.Problem,
		IsRedelivery: row.IsRedelivery, HasRedelivery: row.HasRedelivery, IsOutdated: row.IsOutdated, IsSkipped: row.IsSkipped, CreatedAt: row.CreatedAt,
	}
	// What a person asked for goes at once, whatever waits.
	delivery.IsHeld = hook.IsOrdered && hook.Failures > 0 && row.Status == model.WebhookPending && row.Attempts == 0 && row.DueAt != atOnce
	if row.DueAt == atOnce || row.DueAt != 0 && hook.ProbeAt == 0 {
		delivery.DueAt = max(row.DueAt, row.CreatedAt, hook.ReadyAt)
	}
	return delivery
}
