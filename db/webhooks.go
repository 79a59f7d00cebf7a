package db

import (
	"context"
	"encoding/json"

	"belfry/app/model"
)

// DueWebhookDelivery is a delivery with its payload.
type DueWebhookDelivery = LeastTriedWebhookDeliveryRow

const selectDueWebhookDeliveries = `
SELECT d.id, d.event, d.attempts, d.first_failed_at, p.name, p.body
FROM webhook_deliveries d JOIN webhook_payloads p ON p.id = d.payload_id
WHERE d.webhook_id = ? AND d.due_at <= ? AND d.id NOT IN (SELECT value FROM json_each(?))
ORDER BY d.due_at, d.id LIMIT ?`

// DueWebhookDeliveries reads a webhook's deliveries that are due by a time, earliest first, but for those to skip.
func (q *Queries) DueWebhookDeliveries(ctx context.Context, hook model.WebhookID, by model.Time, skip []int64, limit int64) ([]DueWebhookDelivery, error) {
	ids, _ := json.Marshal(append([]int64{}, skip...)) // numbers always encode
	rows, err := q.db.QueryContext(ctx, selectDueWebhookDeliveries, hook, by, string(ids), limit)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var due []DueWebhookDelivery
	for rows.Next() {
		var d DueWebhookDelivery
		if err := rows.Scan(&d.ID, &d.Event, &d.Attempts, &d.FirstFailedAt, &d.Name, &d.Body); err != nil {
			return nil, err
		}
		due = append(due, d)
	}
	return due, rows.Err()
}

// SaveWebhook stores all that can change in a webhook.
func (tx *Tx) SaveWebhook(ctx context.Context, w Webhook) error {
	return tx.UpdateWebhook(ctx, UpdateWebhookParams{
		ID: w.ID, SealedURL: w.SealedURL, IsPathSecret: w.IsPathSecret,
		SealedSecret: w.SealedSecret, SealedOldSecret: w.SealedOldSecret, RotatedAt: w.RotatedAt,
		Events: w.Events, Format: w.Format, IsInsecure: w.IsInsecure, IsActive: w.IsActive, DisabledBecause: w.DisabledBecause,
		Failures: w.Failures, FirstFailedAt: w.FirstFailedAt, Problem: w.Problem, ProbeAt: w.ProbeAt,
	})
}
