package db

import (
	"context"
	"database/sql"
	"sync"

	"belfry/app/model"
)

// Badges counts the unread lines that are neither muted nor snoozed. The zero value is ready.
//
// Asking the views of access about every pile, or without a token about every line, costs far more than adding them up.
// So it remembers what each person could not read when all was last checked, and until their row in badge_versions
// changes, checks only that again. Triggers change the row in the transaction that takes any access away. A line that an event
// has brought since was checked by its fan-out. Lines and mutes are never remembered, but read each time.
type Badges struct {
	checked sync.Map // model.UserID → unreadable
}

// unreadable is what someone could not read among the unread lines of their inbox, as JSON arrays.
type unreadable struct {
	version        [2]int64 // theirs and everyone's
	repos, threads string   // of whole piles, and of single lines
}

const selectBadgeVersion = `
SELECT coalesce((SELECT version FROM badge_versions WHERE user_id = ?), 0), coalesce((SELECT version FROM badge_versions WHERE user_id = 0), 0)`

const selectUnreadable = withPiles + `
SELECT (SELECT json_group_array(DISTINCT p.repo_id) FROM candidates p WHERE NOT p.is_mixed AND NOT ` + firstLineIsReadable + `),
    (SELECT json_group_array(l.thread_id) FROM candidates p CROSS JOIN inbox_lines l ON ` + inPile + ` WHERE p.is_mixed AND NOT ` + lineIsReadable + `)`

// A line has the same columns as its pile, so p may be either.
const (
	unreadInInbox = `p.user_id = @user AND p.box = 'inbox' AND p.is_unread = 1`
	inBadgeByPile = unreadInInbox + ` AND NOT ` + pileIsMuted + ` AND (@repos = '[]' OR p.repo_id NOT IN (SELECT value FROM json_each(@repos)))`
)

// Testing each pile costs as much as adding it, so that is left out if no pile can fail the test.
const selectBadge = `
SELECT iif(@repos = '[]' AND NOT EXISTS (SELECT 1` + mutesInForce + `m.thread_id IS NULL),
    (SELECT coalesce(sum(p.lines), 0) FROM inbox_piles p WHERE ` + unreadInInbox + `),
    (SELECT coalesce(sum(p.lines), 0) FROM inbox_piles p WHERE ` + inBadgeByPile + `)
) - (
    SELECT count(*) FROM (
        SELECT m.thread_id` + mutesInForce + `m.thread_id IS NOT NULL
        UNION
        SELECT l.thread_id FROM (SELECT value AS thread_id FROM json_each(@threads)) l WHERE NOT ` + lineIsReadable + `
    ) out CROSS JOIN inbox_lines p ON p.thread_id = out.thread_id WHERE ` + inBadgeByPile + `
)`

// Count gives someone's badge.
func (b *Badges) Count(ctx context.Context, q *Queries, user model.UserID, now model.Time) (count int, err error) {
	view := InboxView{InboxFilter: model.InboxFilter{Box: model.BoxInbox, Unread: true}, UserID: user, Now: now}
	suspects, err := b.unreadable(ctx, q, view)
	if err != nil {
		return 0, err
	}
	err = q.db.QueryRowContext(ctx, selectBadge,
		sql.Named("user", user), sql.Named("now", now), sql.Named("repos", suspects.repos), sql.Named("threads", suspects.threads),
	).Scan(&count)
	if err != nil || suspects.repos == "[]" {
		return count, err
	}
	view.repos, view.Unmuted = suspects.repos, true
	tallies, err := q.InboxTallies(ctx, view)
	return count + model.CountLines(tallies), err
}

// unreadable reads the version first, so that what it remembers is never older than its version.
func (b *Badges) unreadable(ctx context.Context, q *Queries, view InboxView) (found unreadable, err error) {
	if err := q.db.QueryRowContext(ctx, selectBadgeVersion, view.UserID).Scan(&found.version[0], &found.version[1]); err != nil {
		return found, err
	}
	if known, isKnown := b.checked.Load(view.UserID); isKnown && known.(unreadable).version == found.version {
		return known.(unreadable), nil
	}
	statement, args := view.complete(selectUnreadable)
	if err := q.db.QueryRowContext(ctx, statement, args...).Scan(&found.repos, &found.threads); err != nil {
		return found, err
	}
	b.checked.Store(view.UserID, found)
	return found, nil
}
