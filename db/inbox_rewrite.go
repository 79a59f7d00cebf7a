package db

import (
	"context"
	"database/sql"

	"belfry/app/model"
)

// These statements change lines whose notifications have been taken away or brought in from
// another thread. Apart from them, a line changes only by what arrives and what its owner does.

const ofLine = ` FROM notifications n WHERE n.thread_id = inbox_lines.thread_id AND n.user_id = inbox_lines.user_id`

const deleteEmptyLines = `
DELETE FROM inbox_lines WHERE thread_id = @thread AND user_id IN (SELECT value FROM json_each(@users)) AND NOT EXISTS (SELECT 1` + ofLine + `)`

// selectSoleActor ends in its WHERE clause. For sole_actor_id, see migration 13.
const selectSoleActor = `SELECT CASE
    WHEN count(DISTINCT coalesce(e.actor_id, 0)) > 1 THEN -min(coalesce(p.is_bot, 0))
    WHEN p.is_bot OR EXISTS (SELECT 1 FROM mutes m WHERE m.actor_id = p.id AND m.user_id = n.user_id) THEN p.id
    ELSE 0
END
FROM notifications n CROSS JOIN events e ON e.id = n.event_id LEFT JOIN people p ON p.id = e.actor_id
WHERE n.thread_id = inbox_lines.thread_id AND n.user_id = inbox_lines.user_id`

// Each reason is one bit, so the sum of the distinct ones is their set.
const redrawLines = `
UPDATE inbox_lines SET
    total = max(total - @lost, 1),
    event_id = (SELECT max(n.event_id)` + ofLine + `),
    shown_event_id = (SELECT n.event_id` + ofLine + ` ORDER BY n.event_id DESC LIMIT 1),
    reasons = (SELECT sum(DISTINCT n.reason)` + ofLine + `),
    is_unread = EXISTS (SELECT 1` + ofLine + ` AND NOT n.is_read),
    sole_actor_id = (` + selectSoleActor + ` AND NOT n.is_read)
WHERE thread_id = @thread AND user_id IN (SELECT value FROM json_each(@users))`

// WithdrawNotifications takes an event out of every inbox, and lists whose lines that changed.
func (tx *Tx) WithdrawNotifications(ctx context.Context, thread model.ThreadID, event model.EventID) ([]model.UserID, error) {
	users, err := tx.DeleteNotificationsOf(ctx, thread, event)
	if err != nil {
		return nil, err
	}
	return users, tx.redraw(ctx, thread, users, 1)
}

const ownEvents = `(SELECT id FROM events WHERE thread_id = @thread AND owner_user_id = @user AND NOT is_shared)`

var forgetOwnEvents = []string{
	`DELETE FROM deliveries WHERE thread_id = @thread AND user_id = @user AND event_id IN ` + ownEvents,
	`DELETE FROM events WHERE NOT is_owed AND id IN ` + ownEvents,
	`UPDATE events SET is_off_timeline = 1 WHERE id IN ` + ownEvents,
	`DELETE FROM excerpts WHERE thread_id = @thread AND owner_user_id = @user`,
}

// WithdrawOwnEvents deletes what only someone's own token told them of a thread. An event that the team is owed stays, unseen.
func (tx *Tx) WithdrawOwnEvents(ctx context.Context, thread model.ThreadID, user model.UserID) error {
	args := []any{sql.Named("thread", thread), sql.Named("user", user)}
	lost, err := tx.affected(ctx, `DELETE FROM notifications WHERE thread_id = @thread AND user_id = @user AND event_id IN `+ownEvents, args...)
	if err != nil {
		return err
	}
	if err := tx.execAll(ctx, args, forgetOwnEvents...); err != nil {
		return err
	}
	if lost == 0 {
		return nil
	}
	return tx.redraw(ctx, thread, []model.UserID{user}, int(lost))
}

// redraw makes the lines of some people agree with their notifications, of which each has lost a number.
func (tx *Tx) redraw(ctx context.Context, thread model.ThreadID, users []model.UserID, lost int) error {
	args := []any{sql.Named("thread", thread), sql.Named("users", jsonArray(users)), sql.Named("lost", lost)}
	if _, err := tx.db.ExecContext(ctx, deleteEmptyLines, args...); err != nil {
		return err
	}
	_, err := tx.db.ExecContext(ctx, redrawLines, args...)
	return err
}

var mergeThreads = []string{
	`UPDATE events SET thread_id = @into WHERE thread_id = @from`,
	`UPDATE deliveries SET thread_id = @into WHERE thread_id = @from`,
	`UPDATE comments SET thread_id = @into WHERE thread_id = @from`,
	`UPDATE moved_issues SET thread_id = @into WHERE thread_id = @from`,
	`UPDATE token_threads SET thread_id = @into WHERE thread_id = @from`,
	`UPDATE OR IGNORE excerpts SET thread_id = @into WHERE thread_id = @from`,
	`UPDATE OR IGNORE unsubscribes SET thread_id = @into WHERE thread_id = @from`,
	`UPDATE OR IGNORE mutes SET thread_id = @into WHERE thread_id = @from`,
	`UPDATE OR IGNORE assignees SET thread_id = @into WHERE thread_id = @from`,
	`UPDATE OR IGNORE forge_assignees SET thread_id = @into WHERE thread_id = @from`,
	`UPDATE OR IGNORE forge_closings SET thread_id = @into WHERE thread_id = @from`,
	`UPDATE OR IGNORE announced_states SET thread_id = @into WHERE thread_id = @from`,
	`UPDATE OR IGNORE announced_notes SET thread_id = @into WHERE thread_id = @from`,
	`UPDATE OR IGNORE announced_mentions SET thread_id = @into WHERE thread_id = @from`,
	`INSERT INTO participants (thread_id, person_id, reasons) SELECT @into, person_id, reasons FROM participants WHERE thread_id = @from
	ON CONFLICT DO UPDATE SET reasons = reasons | excluded.reasons`,
	`INSERT INTO inbox_lines (
	    thread_id, user_id, repo_id, kind, event_id, shown_event_id, position, total, reasons, is_unread, is_saved, box, wakes_at, sole_actor_id, needs_row_check
	) SELECT @into, user_id, repo_id, kind, event_id, shown_event_id, position, total, reasons, is_unread, is_saved, box, wakes_at, sole_actor_id, 1
	FROM inbox_lines WHERE thread_id = @from
	ON CONFLICT DO UPDATE SET
	    position = max(position, excluded.position), total = total + excluded.total, is_saved = max(is_saved, excluded.is_saved),
	    box = iif(excluded.position > position, excluded.box, box), wakes_at = iif(excluded.position > position, excluded.wakes_at, wakes_at)`,
	`UPDATE inbox_lines SET needs_row_check = 1 WHERE thread_id = @into`,
	`INSERT INTO badge_doubts SELECT user_id FROM inbox_lines WHERE thread_id = @into`,
	`UPDATE notifications SET thread_id = @into WHERE thread_id = @from`,
	`DELETE FROM threads WHERE id = @from`,
}

// MergeIssues gives one issue all that belongs to another, and deletes the other.
func (tx *Tx) MergeIssues(ctx context.Context, from, into model.ThreadID) error {
	if err := tx.execAll(ctx, []any{sql.Named("from", from), sql.Named("into", into)}, mergeThreads...); err != nil {
		return err
	}
	users, err := tx.UsersWithLine(ctx, into)
	if err != nil {
		return err
	}
	return tx.redraw(ctx, into, users, 0)
}
