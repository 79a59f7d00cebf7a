package db

import (
	"context"

	"belfry/app/model"
)

// LogMatch is the deliveries that one text leads to: by a row, by an id, or by a thread.
type LogMatch struct {
	Row int64
	ID  string // of an event, or of a forge's delivery
	// The repository may be empty. Otherwise the thread's must end with this name, or this with its name.
	Repo string
	Refs []string
	// Event, if given, lets that event's deliveries through too. It counts only after the first match, which the search starts from.
	Event model.EventKind
}

// LogSearch asks for the newest deliveries of some webhooks that are in each of its matches, of which it needs at least one.
type LogSearch struct {
	Hooks        []model.WebhookID
	Matches      []LogMatch
	Status       model.WebhookStatus
	Event        model.EventKind
	Before, Size int64
}

// The CROSS and the + have SQLite go from the payloads to their deliveries, and not through a webhook's
// whole log. A match reads only indexes, and deliveries are then read newest first until there are enough.
const (
	selectSearched = `
SELECT id FROM webhook_deliveries
WHERE +webhook_id IN (SELECT value FROM json_each(?)) AND ? IN (status, '') AND ? COLLATE NOCASE IN (event, '') AND +id < ?
  AND ` + matchedDeliveries

	matchedDeliveries = `id IN (
    SELECT ? UNION ALL SELECT d.id FROM (
        SELECT id FROM webhook_payloads WHERE name = ? COLLATE NOCASE
        UNION ALL SELECT payload_id FROM relayed_payloads WHERE forge_delivery = nullif(?, '') COLLATE NOCASE
        UNION ALL SELECT p.id FROM (SELECT ? AS name) repo CROSS JOIN webhook_payloads p
        WHERE p.thread_ref <> '' AND p.thread_ref IN (SELECT value FROM json_each(?))
          AND (repo.name = '' OR substr('/' || p.repo_name, -length(repo.name) - 1) = '/' || repo.name COLLATE NOCASE
            OR substr('/' || repo.name, -length(p.repo_name) - 1) = '/' || p.repo_name COLLATE NOCASE)
    ) p CROSS JOIN webhook_deliveries d ON d.payload_id = p.id)`
)

// SearchWebhookLog gives the rows of the deliveries that it finds.
func (q *Queries) SearchWebhookLog(ctx context.Context, s LogSearch) ([]int64, error) {
	query, args := selectSearched, []any{jsonArray(s.Hooks), s.Status, s.Event, s.Before}
	for i, m := range s.Matches {
		args = append(args, m.Row, m.ID, m.ID, m.Repo, jsonArray(m.Refs))
		if i > 0 {
			query, args = query+" AND ("+matchedDeliveries+" OR +event = ? COLLATE NOCASE)", append(args, m.Event)
		}
	}
	return collect(ctx, q, query+" ORDER BY id DESC LIMIT ?", append(args, s.Size), scanOne[int64])
}
