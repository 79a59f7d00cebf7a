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
// changes, checks only that again, and the repositories that have a new row in badge_repo_versions. Triggers write both in the
// transaction that takes any access away. A line that an event has brought since was checked by its fan-out.
// Lines and mutes are never remembered, but read each time.
type Badges struct {
	checked sync.Map // model.UserID → unreadable
}

// unreadable is what someone could not read among the unread lines of their inbox, as JSON arrays.
type unreadable struct {
	version        [2]int64 // theirs and everyone's
	repoVersion    int64    // the highest
	repos, threads string   // of whole piles, and of single lines
}

const selectBadgeVersion = `
SELECT coalesce((SELECT version FROM badge_versions WHERE user_id = ?), 0), coalesce((SELECT version FROM badge_versions WHERE user_id = 0), 0),
    coalesce((SELECT max(version) FROM badge_repo_versions), 0)`

const selectReposInDoubt = `
SELECT json_group_array(repo_id) FROM (
    SELECT repo_id FROM badge_repo_versions WHERE version > @version
    UNION ALL SELECT value FROM json_each(@repos)
    UNION ALL SELECT l.repo_id FROM json_each(@threads) CROSS JOIN inbox_lines l ON l.thread_id = value AND l.user_id = @user
)`

const selectUnreadable = withPiles + `
SELECT (SELECT json_group_array(DISTINCT p.repo_id) FROM candidates p WHERE NOT p.is_mixed AND NOT ` + firstLineIsReadable + `),
    (SELECT json_group_array(l.thread_id) FROM candidates p CROSS JOIN inbox_lines l ON ` + inPile + ` WHERE p.is_mixed AND NOT ` + lineIsReadable + `)`

// A line has the same columns as its pile, so p may be either.
const (
	unreadInInbox = `p.user_id = @user AND p.box = 'inbox' AND p.is_unread = 1`
	inBadgeByPile = unreadInInbox + ` AND NOT ` + pileIsMuted + ` AND (@repos = '[]' OR p.repo_id NOT IN (SELECT value FROM json_each(@repos)))`
)

const sumOfUnread = `SELECT coalesce(sum(p.lines), 0) FROM inbox_piles p WHERE `

// Testing a pile costs as much as adding it, so that is left out if no pile can fail the test. Unless a whole
// organization is muted, few repositories do not count, and it is faster to take their piles off again.
const selectBadge = `
SELECT CASE
    WHEN @repos = '[]' AND NOT EXISTS (SELECT 1` + mutesInForce + `m.thread_id IS NULL) THEN (` + sumOfUnread + unreadInInbox + `)
    WHEN EXISTS (SELECT 1` + mutesInForce + `m.org_id IS NOT NULL) THEN (` + sumOfUnread + inBadgeByPile + `)
    ELSE (` + sumOfUnread + unreadInInbox + ` AND NOT ` + actorIsMuted + `) - (
        ` + sumOfUnread + unreadInInbox + ` AND NOT ` + actorIsMuted + `
          AND p.is_saved IN (0, 1) AND p.repo_id IN (` + mutedRepos + ` UNION ALL SELECT value FROM json_each(@repos))
    )
END - (
    SELECT count(*) FROM (
        SELECT m.thread_id` + mutesInForce + `m.thread_id IS NOT NULL
        UNION
        SELECT l.thread_id FROM (SELECT value AS thread_id FROM json_each(@threads)) l WHERE NOT ` + lineIsReadable + `
    ) out CROSS JOIN inbox_lines p ON p.thread_id = out.thread_id WHERE ` + inBadgeByPile + `
)`

// Count gives someone's badge.
func (b *Badges) Count(ctx context.Context, q *Queries, user model.UserID, now model.Time) (count int, err error) {
	unread := InboxView{InboxFilter: model.InboxFilter{Box: model.BoxInbox, Unread: true}, UserID: user, Now: now}.search()
	suspects, err := b.unreadable(ctx, q, unread)
	if err != nil {
		return 0, err
	}
	err = q.db.QueryRowContext(ctx, selectBadge,
		sql.Named("user", user), sql.Named("now", now), sql.Named("repos", suspects.repos), sql.Named("threads", suspects.threads),
	).Scan(&count)
	if err != nil || suspects.repos == "[]" {
		return count, err
	}
	unread.repos, unread.Unmuted = suspects.repos, true
	tallies, err := q.tallies(ctx, unread)
	return count + model.CountLines(tallies), err
}

// unreadable reads the versions first, so that what it remembers is never older than they are.
func (b *Badges) unreadable(ctx context.Context, q *Queries, unread lineSearch) (found unreadable, err error) {
	if err := q.db.QueryRowContext(ctx, selectBadgeVersion, unread.UserID).Scan(&found.version[0], &found.version[1], &found.repoVersion); err != nil {
		return found, err
	}
	stored, _ := b.checked.Load(unread.UserID)
	if known, isKnown := stored.(unreadable); isKnown && known.version == found.version {
		if known.repoVersion == found.repoVersion {
			return known, nil
		}
		err := q.db.QueryRowContext(ctx, selectReposInDoubt,
			sql.Named("user", unread.UserID), sql.Named("version", known.repoVersion), sql.Named("repos", known.repos), sql.Named("threads", known.threads),
		).Scan(&unread.repos)
		if err != nil {
			return found, err
		}
	}
	statement, args := unread.complete(selectUnreadable)
	if err := q.db.QueryRowContext(ctx, statement, args...).Scan(&found.repos, &found.threads); err != nil {
		return found, err
	}
	b.checked.Store(unread.UserID, found)
	return found, nil
}
