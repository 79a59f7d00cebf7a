package db

import (
	"context"
	"database/sql"

	"belfry/app/model"
)

// FoundDelivery is as much of a webhook's delivery as a search of the log needs.
type FoundDelivery struct {
	ID     int64
	Status model.WebhookStatus
	Event  model.EventKind
}

// The CROSS and the + have SQLite go from the few payloads to their deliveries, and not through a webhook's whole log.
const (
	selectDeliveriesByID = `
SELECT d.id, d.status, d.event FROM (
    SELECT id FROM webhook_payloads WHERE name = ?2 COLLATE NOCASE
    UNION SELECT payload_id FROM relayed_payloads WHERE forge_delivery = ?2 COLLATE NOCASE
) p CROSS JOIN webhook_deliveries d ON d.payload_id = p.id
WHERE +d.webhook_id IN (SELECT value FROM json_each(?1))`

	selectDeliveriesByThread = `
SELECT d.id, d.status, d.event
FROM webhook_payloads p CROSS JOIN webhook_deliveries d ON d.payload_id = p.id
WHERE +d.webhook_id IN (SELECT value FROM json_each(?1))
  AND p.thread_ref <> '' AND p.thread_ref IN (SELECT value FROM json_each(?2))
  AND (?3 = '' OR substr('/' || p.repo_name, -length(?3) - 1) = '/' || ?3 COLLATE NOCASE
    OR substr('/' || ?3, -length(p.repo_name) - 1) = '/' || p.repo_name COLLATE NOCASE)`
)

// WebhookDeliveriesByID finds some webhooks' deliveries of the event, or of the forge's delivery, that has an id.
func (q *Queries) WebhookDeliveriesByID(ctx context.Context, hooks []model.WebhookID, id string) ([]FoundDelivery, error) {
	return collect(ctx, q, selectDeliveriesByID, []any{jsonArray(hooks), id}, scanFoundDelivery)
}

// WebhookDeliveriesByThread finds some webhooks' deliveries about a thread. The repository may be empty.
// Otherwise its name must end with repo, or repo with its name.
func (q *Queries) WebhookDeliveriesByThread(ctx context.Context, hooks []model.WebhookID, repo string, refs []string) ([]FoundDelivery, error) {
	return collect(ctx, q, selectDeliveriesByThread, []any{jsonArray(hooks), jsonArray(refs), repo}, scanFoundDelivery)
}

func scanFoundDelivery(rows *sql.Rows, d *FoundDelivery) error {
	return rows.Scan(&d.ID, &d.Status, &d.Event)
}
