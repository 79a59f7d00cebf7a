package db

import (
	"context"
	"database/sql"

	"belfry/app/model"
)

// DueWebhookDelivery is a delivery with its payload.
type DueWebhookDelivery = LeastTriedWebhookDeliveryRow

const selectDueWebhookDeliveries = `
SELECT d.id, d.event, d.attempts, d.first_failed_at, p.name, p.body, p.discreet_message, p.relayed_size
FROM webhook_deliveries d JOIN webhook_payloads p ON p.id = d.payload_id
WHERE d.webhook_id = ? AND d.due_at <= ? AND d.id NOT IN (SELECT value FROM json_each(?))
ORDER BY d.due_at, d.id LIMIT ?`

// DueWebhookDeliveries reads a webhook's deliveries that are due by a time, earliest first, except those in skip.
func (q *Queries) DueWebhookDeliveries(ctx context.Context, hook model.WebhookID, by model.Time, skip []int64, limit int64) ([]DueWebhookDelivery, error) {
	return collect(ctx, q, selectDueWebhookDeliveries, []any{hook, by, jsonArray(skip), limit}, func(rows *sql.Rows, d *DueWebhookDelivery) error {
		return rows.Scan(&d.ID, &d.Event, &d.Attempts, &d.FirstFailedAt, &d.Name, &d.Body, &d.DiscreetMessage, &d.RelayedSize)
	})
}

const insertPendingWebhookDeliveries = `
INSERT INTO webhook_deliveries (webhook_id, payload_id, event, status, is_redelivery, due_at, created_at)
SELECT value, ?1, ?2, 'pending', 0, ?3, ?3 FROM json_each(?4)`

// InsertPendingWebhookDeliveries gives each webhook a delivery of one payload, due now. Their ids follow one another from first on.
func (tx *Tx) InsertPendingWebhookDeliveries(ctx context.Context, payloadID int64, event model.EventKind, hooks []model.WebhookID) (first int64, err error) {
	result, err := tx.db.ExecContext(ctx, insertPendingWebhookDeliveries, payloadID, event, tx.Now, jsonArray(hooks))
	if err != nil {
		return 0, err
	}
	last, err := result.LastInsertId()
	return last - int64(len(hooks)) + 1, err
}

const markWebhookDelivered = `
UPDATE webhook_deliveries SET attempts = attempts + 1, status = 'delivered', problem = '', due_at = NULL, first_failed_at = NULL, finished_at = ?
WHERE id IN (SELECT value FROM json_each(?)) RETURNING id`

// MarkWebhookDelivered ends deliveries after an attempt that succeeded. It returns those that have not been deleted meanwhile.
func (tx *Tx) MarkWebhookDelivered(ctx context.Context, deliveries []int64) ([]int64, error) {
	return collect(ctx, tx.Queries, markWebhookDelivered, []any{tx.Now, jsonArray(deliveries)}, scanOne[int64])
}

const selectRelayedParts = `SELECT sealed FROM relayed_parts WHERE payload_id = (SELECT payload_id FROM webhook_deliveries WHERE id = ?) ORDER BY id`

// EachRelayedPart reads a delivery's relayed body, one part at a time. A part is valid only until read returns.
func (q *Queries) EachRelayedPart(ctx context.Context, delivery int64, read func(sealed []byte) error) error {
	return q.eachRow(ctx, selectRelayedParts, []any{delivery}, func(rows *sql.Rows) error {
		var sealed sql.RawBytes
		if err := rows.Scan(&sealed); err != nil {
			return err
		}
		return read(sealed)
	})
}

// SaveWebhook stores all that can change in a webhook.
func (tx *Tx) SaveWebhook(ctx context.Context, w Webhook) error {
	return tx.UpdateWebhook(ctx, UpdateWebhookParams{
		ID: w.ID, SealedURL: w.SealedURL, IsPathSecret: w.IsPathSecret, SealedSecret: w.SealedSecret,
		Events: w.Events, Filter: w.Filter, Format: w.Format, IsInsecure: w.IsInsecure, IsActive: w.IsActive, DisabledBecause: w.DisabledBecause,
		Failures: w.Failures, FirstFailedAt: w.FirstFailedAt, Problem: w.Problem, ProbeAt: w.ProbeAt,
		CreatorUserID: w.CreatorUserID, CreatorLogin: w.CreatorLogin, IsOrphaned: w.IsOrphaned,
		SealedToken: w.SealedToken, Room: w.Room, IsPrivateShown: w.IsPrivateShown, BurstFreeAt: w.BurstFreeAt, HoldEndsAt: w.HoldEndsAt,
		ConnectionID: w.ConnectionID, SealedHeaders: w.SealedHeaders, IsOrdered: w.IsOrdered,
		ReminderDays: w.ReminderDays, ReminderMinute: w.ReminderMinute, ReminderTimezone: w.ReminderTimezone,
		ReminderAgeMs: w.ReminderAgeMs, ReminderDueAt: w.ReminderDueAt,
	})
}
