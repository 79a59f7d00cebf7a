package db

import (
	"context"
	"database/sql"

	"belfry/app/model"
	"belfry/app/rules"
)

// These are the parts of a fan-out that people's rules add.

const selectFollowers = `
SELECT value FROM json_each(@users) s
WHERE EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = @thread AND tr.user_id = s.value)
  AND (NOT @is_internal OR EXISTS (SELECT 1 FROM thread_confidants tc WHERE tc.thread_id = @thread AND tc.user_id = s.value))
  AND s.value NOT IN (SELECT user_id FROM unsubscribes WHERE thread_id = @thread)
  AND (NOT @only_told OR EXISTS (SELECT 1 FROM inbox_lines l WHERE l.thread_id = @thread AND l.user_id = s.value))
LIMIT @size`

// FollowersAmong gives the first of the users, up to limit, whom a follow rule may bring an event: they may read it, and have not unsubscribed.
func (q *Queries) FollowersAmong(ctx context.Context, event model.Event, users []model.UserID, limit int) ([]model.UserID, error) {
	if len(users) == 0 {
		return nil, nil
	}
	return collect(ctx, q, selectFollowers, []any{
		sql.Named("users", jsonArray(users)), sql.Named("thread", event.Thread.ID), sql.Named("is_internal", event.IsInternal),
		sql.Named("only_told", rules.ReachOf(event) == rules.AlreadyTold), sql.Named("size", limit),
	}, scanOne[model.UserID])
}

// A line that is not in Done only counts the event. Whether it moves is up to sweepLines.
const upsertDoneLines = `
INSERT INTO inbox_lines (thread_id, user_id, repo_id, kind, event_id, shown_event_id, position, total, reasons, is_unread, box, sole_actor_id, needs_row_check)
SELECT @thread, value, @repo, @kind, @event, @event, @event << 20, 1, @reason, 0, 'done', ` + newLineChecks + `
FROM json_each(@users) WHERE true
ON CONFLICT (thread_id, user_id) DO UPDATE SET total = total + 1, reasons = reasons | @reason,
    event_id = iif(box = 'done', @event, event_id), shown_event_id = iif(box = 'done', @event, shown_event_id), position = iif(box = 'done', excluded.position, position)`

// NotifyInDone is Notify for those whose rules send the event to Done. Call SendToDone after it.
func (tx *Tx) NotifyInDone(ctx context.Context, event model.Event, recipients []model.Recipient) error {
	return tx.notify(ctx, upsertDoneLines, event, recipients, true)
}

const (
	ofRuledUsers = ` WHERE thread_id = @thread AND user_id IN (SELECT value FROM json_each(@users))`

	markDoneByRule = `
UPDATE notifications SET is_read = 1, is_done_by_rule = 1` + ofRuledUsers + ` AND event_id = @event AND NOT is_done_by_rule`

	sweepLines = `
UPDATE inbox_lines SET box = 'done', is_unread = 0,
    event_id = max(event_id, @event), shown_event_id = max(shown_event_id, @event), position = max(position, @event << 20)` + ofRuledUsers + `
  AND box = 'inbox' AND NOT EXISTS (
      SELECT 1` + ofLine + ` AND iif(@takes_all AND n.event_id <= @event, n.is_addressed AND NOT @takes_addressed, NOT n.is_done_by_rule OR NOT n.is_read)
  )`

	readSweptLines = `
UPDATE notifications SET is_read = 1` + ofRuledUsers + ` AND NOT is_read AND EXISTS (
    SELECT 1 FROM inbox_lines l WHERE l.thread_id = @thread AND l.user_id = notifications.user_id AND l.box = 'done'
)`

	readEmptiedLines = `
UPDATE inbox_lines SET is_unread = 0` + ofRuledUsers + ` AND is_unread AND NOT EXISTS (SELECT 1` + ofLine + ` AND NOT n.is_read)`
)

// SendToDone marks people's notifications of an event as done by a rule. It moves each line from the inbox to Done, unless something on it is beyond the rule's scope.
func (tx *Tx) SendToDone(ctx context.Context, event model.Event, users []model.UserID, scope rules.DoneScope) error {
	args := []any{
		sql.Named("thread", event.Thread.ID), sql.Named("event", event.ID), sql.Named("users", jsonArray(users)),
		sql.Named("takes_all", scope.TakesAll), sql.Named("takes_addressed", scope.TakesAddressed),
	}
	return tx.execAll(ctx, args, markDoneByRule, sweepLines, readSweptLines, readEmptiedLines)
}
