package db

import (
	"context"
	"database/sql"

	"belfry/app/model"
	"belfry/app/rules"
)

// The statements of a fan-out take all recipients at once, as a JSON array,
// which sqlc cannot express.

const selectSubscribers = `
SELECT s.user_id, s.reasons, s.user_id IN (SELECT user_id FROM unsubscribes WHERE thread_id = ?1)
FROM (
    SELECT p.user_id, pa.reasons FROM participants pa JOIN people p ON p.id = pa.person_id
    WHERE pa.thread_id = ?1 AND pa.reasons <> 0
    UNION ALL
    SELECT w.user_id, 64 FROM watchers w WHERE ?3 <> 0 AND w.repo_id = ?2 AND w.kinds & ?3
) s CROSS JOIN thread_readers tr ON tr.thread_id = ?1 AND tr.user_id = s.user_id
WHERE NOT ?4 OR EXISTS (SELECT 1 FROM thread_confidants tc WHERE tc.thread_id = ?1 AND tc.user_id = s.user_id)`

// Subscribers lists those who follow the event's thread and may read the
// event. Watchers are left out when the event cannot reach them.
func (q *Queries) Subscribers(ctx context.Context, event model.Event) ([]rules.Subscriber, error) {
	watched := event.Thread.Kind
	if event.IsEcho || rules.RuleFor(event.Kind).Reach == rules.AddressedOnly {
		watched = 0
	}
	args := []any{event.Thread.ID, event.Thread.Repo.ID, watched, event.IsInternal}
	return collect(ctx, q, selectSubscribers, args, func(rows *sql.Rows, s *rules.Subscriber) error {
		return rows.Scan(&s.UserID, &s.Reasons, &s.IsUnsubscribed)
	})
}

// audience is the recipients of an event who hear of it in the same way.
type audience struct {
	model.Recipient // without a user
	users           []model.UserID
}

// audiences groups recipients, so that each group is written by one statement.
func audiences(recipients []model.Recipient) []audience {
	var groups []audience
	index := map[model.Recipient]int{}
	for _, r := range recipients {
		user := r.UserID
		r.UserID = 0
		i, ok := index[r]
		if !ok {
			i, index[r] = len(groups), len(groups)
			groups = append(groups, audience{Recipient: r})
		}
		groups[i].users = append(groups[i].users, user)
	}
	return groups
}

// Forges report a request or an assignment before the opening that it came
// with. The opening does not take the sentence from what is still unread.
// News brings a line back from Done, but ends a snooze only if it is addressed (?7).
const upsertInboxLines = `
INSERT INTO inbox_lines (thread_id, user_id, repo_id, kind, event_id, shown_event_id, position, total, reasons, is_unread, sole_actor_id, needs_row_check)
SELECT ?1, value, ?2, ?8, ?3, ?3, ?3 << 20, 1, ?4, 1,
    iif(?10 OR value IN (SELECT user_id FROM mutes WHERE actor_id = ?9), ?9, 0),
    ?11 OR value IN (SELECT user_id FROM mutes WHERE thread_id = ?1)
FROM json_each(?5) WHERE true
ON CONFLICT (thread_id, user_id) DO UPDATE SET
    event_id = ?3, position = excluded.position, shown_event_id = iif(?6 AND is_unread, shown_event_id, ?3),
    total = total + 1, reasons = reasons | ?4, is_unread = 1,
    box = iif(box = 'snoozed' AND NOT ?7, box, 'inbox'), wakes_at = iif(?7, NULL, wakes_at),
    sole_actor_id = CASE
        WHEN NOT is_unread OR sole_actor_id = excluded.sole_actor_id THEN excluded.sole_actor_id
        WHEN ?10 AND (sole_actor_id = -1 OR EXISTS (SELECT 1 FROM people WHERE id = sole_actor_id AND is_bot)) THEN -1
        ELSE 0
    END`

const insertNotifications = `
INSERT INTO notifications (thread_id, user_id, event_id, reason, is_addressed, team)
SELECT ?1, value, ?2, ?3, ?4, ?5 FROM json_each(?6)`

// Notify puts an event in its recipients' inboxes.
func (tx *Tx) Notify(ctx context.Context, event model.Event, recipients []model.Recipient) error {
	thread, opens := event.Thread, rules.RuleFor(event.Kind).ActorBecomes == model.ReasonAuthor
	for _, a := range audiences(recipients) {
		users := jsonArray(a.users)
		if _, err := tx.db.ExecContext(ctx, upsertInboxLines, thread.ID, thread.Repo.ID, event.ID, a.Reason, users, opens && !event.IsEcho,
			a.IsAddressed, thread.Kind, int64(event.Actor.ID), event.Actor.IsBot, thread.IsConfidential); err != nil {
			return err
		}
		if _, err := tx.db.ExecContext(ctx, insertNotifications, thread.ID, event.ID, a.Reason, a.IsAddressed, a.Team, users); err != nil {
			return err
		}
	}
	return nil
}
