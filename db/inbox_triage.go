package db

import (
	"context"
	"database/sql"

	"belfry/app/model"
)

// A lineAspect is a part of a line's state. Undo puts back only those that its action can change,
// since the others may have changed for another reason.
type lineAspect int

const (
	reading lineAspect = 1 << iota
	place              // the box, with the end of a snooze
	saving
)

// What each action does to a line, and to which lines that makes a difference.
// A line that is done is always read.
var triageChanges = map[model.TriageAction]struct {
	where, set string
	aspects    lineAspect
}{
	model.MarkRead:   {"l.is_unread", "is_unread = 0", reading},
	model.MarkUnread: {"NOT l.is_unread", "is_unread = 1, box = iif(box = 'done', 'inbox', box)", reading | place},
	model.MarkDone:   {"l.box <> 'done'", "is_unread = 0, box = 'done', wakes_at = NULL", reading | place},
	model.Restore:    {"l.box <> 'inbox'", "box = 'inbox', wakes_at = NULL", place},
	model.Snooze:     {"true", "box = 'snoozed', wakes_at = (SELECT wakes_at FROM triages WHERE id = @triage)", place},
	model.Save:       {"NOT l.is_saved", "is_saved = 1", saving},
	model.Unsave:     {"l.is_saved", "is_saved = 0", saving},
}

const lineBeforeTriage = `l.thread_id, l.position, l.box, l.is_saved, l.wakes_at, iif(l.is_unread, coalesce((
    SELECT min(n.event_id) FROM notifications n WHERE n.thread_id = l.thread_id AND n.user_id = l.user_id AND NOT n.is_read
), l.shown_event_id), NULL)`

func triageArgs(triage int64, user model.UserID, more ...any) []any {
	return append(more, sql.Named("triage", triage), sql.Named("user", user))
}

// LinesToTriage lists the threads of the lines in a view that an action would change, and gives the highest of their positions.
func (q *Queries) LinesToTriage(ctx context.Context, action model.TriageAction, view InboxView) (threads []model.ThreadID, newest int64, err error) {
	statement, args := view.search().complete(withPiles + `
SELECT l.thread_id, l.position FROM` + matchingLines + ` AND ` + triageChanges[action].where)
	threads, err = collect(ctx, q, statement, args, func(rows *sql.Rows, thread *model.ThreadID) error {
		var position int64
		err := rows.Scan(thread, &position)
		newest = max(newest, position)
		return err
	})
	return threads, newest, err
}

// readableLines follows FROM, and gives the lines l of @threads that their owner may read.
const readableLines = ` inbox_lines l
WHERE l.thread_id IN (SELECT value FROM json_each(@threads)) AND l.user_id = @user
  AND ` + lineIsReadable

const isSpared = `(@through <> 0 AND l.position > @through AND (l.is_unread OR NOT @only_unread))`

// PickedThreads names the lines of a triage. Those above the position Through are spared.
type PickedThreads struct {
	Threads          []model.ThreadID
	Through          int64
	SparesOnlyUnread bool
}

// PickThreads makes a triage apply to those lines of some threads that it would change. It counts them, and those that it spares.
func (tx *Tx) PickThreads(ctx context.Context, triage model.Triage, user model.UserID, picked PickedThreads) (lines, spared int64, err error) {
	args := []any{
		sql.Named("user", user), sql.Named("threads", jsonArray(picked.Threads)),
		sql.Named("through", picked.Through), sql.Named("only_unread", picked.SparesOnlyUnread),
	}
	if err := tx.db.QueryRowContext(ctx, `SELECT count(*) FROM`+readableLines+` AND `+isSpared, args...).Scan(&spared); err != nil {
		return 0, 0, err
	}
	lines, err = tx.affected(ctx, `
INSERT INTO triaged_lines SELECT @triage, `+lineBeforeTriage+` FROM`+readableLines+` AND NOT `+isSpared+` AND `+triageChanges[triage.Action].where,
		append(args, sql.Named("triage", triage.ID))...)
	return lines, spared, err
}

const triaged = ` WHERE (thread_id, user_id) IN (SELECT thread_id, @user FROM triaged_lines
    WHERE triage_id = @triage AND thread_id IN (SELECT value FROM json_each(@threads)))`

// ApplyTriage changes the lines that were picked among some threads, and their notifications with them.
func (tx *Tx) ApplyTriage(ctx context.Context, triage model.Triage, user model.UserID, threads []model.ThreadID) error {
	args := triageArgs(triage.ID, user, sql.Named("threads", jsonArray(threads)))
	_, err := tx.affected(ctx, `UPDATE inbox_lines SET `+triageChanges[triage.Action].set+triaged, args...)
	if err != nil {
		return err
	}
	switch triage.Action {
	case model.MarkRead, model.MarkDone:
		_, err = tx.affected(ctx, `UPDATE notifications SET is_read = 1`+triaged+` AND NOT is_read`, args...)
	case model.MarkUnread:
		_, err = tx.affected(ctx, `UPDATE notifications SET is_read = 0`+triaged+` AND event_id = (
    SELECT shown_event_id FROM inbox_lines l WHERE l.thread_id = notifications.thread_id AND l.user_id = @user)`, args...)
	default:
	}
	return err
}

const restoredLine = `(
    iif(@reading, was.first_unread_event_id IS NOT NULL, l.is_unread), iif(@place, was.box, l.box),
    iif(@place, was.wakes_at, l.wakes_at), iif(@saving, was.is_saved, l.is_saved)
)`

// Saving has nothing to do with news, so it is undone on a line that has had some too.
const restoreLines = `
UPDATE inbox_lines AS l SET (is_unread, box, wakes_at, is_saved) = ` + restoredLine + `
FROM triaged_lines was
WHERE was.triage_id = @triage AND was.thread_id <= @last AND l.thread_id = was.thread_id AND l.user_id = @user AND (l.position = was.position OR @saving)
  AND (l.is_unread, l.box, l.wakes_at, l.is_saved) IS NOT ` + restoredLine

const restoreNotifications = `
UPDATE notifications SET is_read = coalesce(notifications.event_id < was.first_unread_event_id, 1)
FROM triaged_lines was CROSS JOIN inbox_lines l ON l.thread_id = was.thread_id AND l.user_id = @user AND l.position = was.position
WHERE was.triage_id = @triage AND was.thread_id <= @last AND notifications.thread_id = was.thread_id AND notifications.user_id = @user`

const selectTriageSlice = `
SELECT coalesce(max(thread_id), 0), count(*) FROM (SELECT thread_id FROM triaged_lines WHERE triage_id = ? ORDER BY thread_id LIMIT ?)`

const forgetTriagedLines = `
DELETE FROM triaged_lines WHERE triage_id = ? AND thread_id <= ?`

// RevertTriage puts back what a triage changed on up to limit of its lines, except those that have had news since.
// It counts the lines that it changes, and tells whether more may be left.
func (tx *Tx) RevertTriage(ctx context.Context, triage model.Triage, user model.UserID, limit int64) (restored int64, more bool, err error) {
	var last, count int64
	if err := tx.db.QueryRowContext(ctx, selectTriageSlice, triage.ID, limit).Scan(&last, &count); err != nil {
		return 0, false, err
	}
	undoes := func(aspect lineAspect) bool { return triageChanges[triage.Action].aspects&aspect != 0 }
	if undoes(reading) {
		if _, err := tx.affected(ctx, restoreNotifications, triageArgs(triage.ID, user, sql.Named("last", last))...); err != nil {
			return 0, false, err
		}
	}
	restored, err = tx.affected(ctx, restoreLines, triageArgs(triage.ID, user, sql.Named("last", last),
		sql.Named("reading", undoes(reading)), sql.Named("place", undoes(place)), sql.Named("saving", undoes(saving)))...)
	if err != nil {
		return 0, false, err
	}
	_, err = tx.affected(ctx, forgetTriagedLines, triage.ID, last)
	return restored, count == limit, err
}
