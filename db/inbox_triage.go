package db

import (
	"context"
	"database/sql"

	"belfry/app/model"
)

// What each action does to a line, and to which lines that makes a difference.
// A line that is done is always read.
var triageChanges = map[model.TriageAction]struct{ where, set string }{
	model.MarkRead:   {"l.is_unread", "is_unread = 0"},
	model.MarkUnread: {"NOT l.is_unread", "is_unread = 1, box = iif(box = 'done', 'inbox', box)"},
	model.MarkDone:   {"l.box <> 'done'", "is_unread = 0, box = 'done', wakes_at = NULL"},
	model.Restore:    {"l.box <> 'inbox'", "box = 'inbox', wakes_at = NULL"},
	model.Snooze:     {"true", "box = 'snoozed', wakes_at = (SELECT wakes_at FROM triages WHERE id = @triage)"},
	model.Save:       {"NOT l.is_saved", "is_saved = 1"},
	model.Unsave:     {"l.is_saved", "is_saved = 0"},
}

const lineBeforeTriage = `l.thread_id, l.position, l.box, l.is_saved, l.wakes_at, iif(l.is_unread, coalesce((
    SELECT min(n.event_id) FROM notifications n WHERE n.thread_id = l.thread_id AND n.user_id = l.user_id AND NOT n.is_read
), l.shown_event_id), NULL)`

func triageArgs(triage int64, user model.UserID, more ...any) []any {
	return append(more, sql.Named("triage", triage), sql.Named("user", user))
}

// PickInView makes a triage apply to the lines of a view that it would change, and counts them.
func (tx *Tx) PickInView(ctx context.Context, triage model.Triage, view InboxView) (int64, error) {
	return tx.affected(ctx, withPiles+`
INSERT INTO triaged_lines SELECT @triage, `+lineBeforeTriage+` FROM`+matchingLines+` AND `+triageChanges[triage.Action].where,
		view.args(sql.Named("triage", triage.ID))...)
}

// PickThreads is PickInView for the lines of some threads, unless they lie above the position through.
func (tx *Tx) PickThreads(ctx context.Context, triage model.Triage, user model.UserID, threads []model.ThreadID, through int64) (int64, error) {
	return tx.affected(ctx, `
INSERT INTO triaged_lines SELECT @triage, `+lineBeforeTriage+` FROM inbox_lines l
WHERE l.thread_id IN (SELECT value FROM json_each(@threads)) AND l.user_id = @user AND (@through = 0 OR l.position <= @through)
  AND EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = l.thread_id AND tr.user_id = @user)
  AND `+triageChanges[triage.Action].where,
		triageArgs(triage.ID, user, sql.Named("threads", jsonArray(threads)), sql.Named("through", through))...)
}

const triaged = ` WHERE (thread_id, user_id) IN (SELECT thread_id, @user FROM triaged_lines WHERE triage_id = @triage)`

// ApplyTriage changes the lines that were picked, and their notifications with them.
func (tx *Tx) ApplyTriage(ctx context.Context, triage model.Triage, user model.UserID) error {
	_, err := tx.affected(ctx, `UPDATE inbox_lines SET `+triageChanges[triage.Action].set+triaged, triageArgs(triage.ID, user)...)
	if err != nil {
		return err
	}
	switch triage.Action {
	case model.MarkRead, model.MarkDone:
		_, err = tx.affected(ctx, `UPDATE notifications SET is_read = 1`+triaged+` AND NOT is_read`, triageArgs(triage.ID, user)...)
	case model.MarkUnread:
		_, err = tx.affected(ctx, `UPDATE notifications SET is_read = 0`+triaged+` AND event_id = (
    SELECT shown_event_id FROM inbox_lines l WHERE l.thread_id = notifications.thread_id AND l.user_id = @user)`, triageArgs(triage.ID, user)...)
	default:
	}
	return err
}

const restoreLines = `
UPDATE inbox_lines SET box = was.box, is_saved = was.is_saved, wakes_at = was.wakes_at, is_unread = was.first_unread_event_id IS NOT NULL
FROM triaged_lines was
WHERE was.triage_id = @triage AND inbox_lines.thread_id = was.thread_id AND inbox_lines.user_id = @user AND inbox_lines.position = was.position`

const restoreNotifications = `
UPDATE notifications SET is_read = coalesce(notifications.event_id < was.first_unread_event_id, 1)
FROM triaged_lines was CROSS JOIN inbox_lines l ON l.thread_id = was.thread_id AND l.user_id = @user AND l.position = was.position
WHERE was.triage_id = @triage AND notifications.thread_id = was.thread_id AND notifications.user_id = @user`

// RevertTriage puts back the lines that a triage changed, except those that have had news since, and counts them.
func (tx *Tx) RevertTriage(ctx context.Context, triage int64, user model.UserID) (int64, error) {
	if _, err := tx.affected(ctx, restoreNotifications, triageArgs(triage, user)...); err != nil {
		return 0, err
	}
	return tx.affected(ctx, restoreLines, triageArgs(triage, user)...)
}
