package db

import (
	"cmp"
	"context"
	"database/sql"
	"math"

	"belfry/app/model"
)

// The index gives each pile's lines newest first, so SQLite stops reading a
// pile at its first line that is too old to be within the LIMIT. For @threads, see LinesWithNews.
const selectInboxLines = withPiles + `,
page AS MATERIALIZED (
    SELECT l.thread_id, l.position, ` + lineIsMuted + ` AS is_muted, l.shown_event_id, l.event_id AS last_event_id, iif(@threads <> '[]' AND l.is_unread, (
        SELECT max(n.event_id) FROM notifications n WHERE n.thread_id = l.thread_id AND n.user_id = @user AND n.event_id <= @after >> 20
    ), NULL) AS earlier_event_id
    FROM` + matchingLines + ` AND (@threads = '[]' OR l.thread_id IN (SELECT value FROM json_each(@threads)))
    ORDER BY l.position DESC LIMIT @size
)
SELECT l.position, l.total, l.box, l.is_unread, page.is_muted, l.is_saved, l.wakes_at, n.reason, n.is_addressed, n.team,
    e.id, e.kind, e.details, e.created_at, a.id, coalesce(a.login, ''), coalesce(a.is_bot, 0),
    t.id, t.kind, t.number, t.ref, t.title, t.state, t.is_draft, t.forge_url, t.head_sha,
    t.labels, t.base_branch, t.head_branch, t.changed_files, t.additions, t.deletions, r.id, r.org_id, r.slug, r.full_name, r.default_branch,
    iif(e.kind = 'check:failed', EXISTS (SELECT 1 FROM announced_checks ac WHERE ac.thread_id = t.id AND ac.sha = t.head_sha), rb.repo_id IS NOT NULL),
    iif(rb.thread_id = t.id, coalesce((SELECT u.login FROM users u WHERE u.id = rb.taker_id), ''), ''),
    coalesce(page.earlier_event_id, page.last_event_id)
FROM page
CROSS JOIN inbox_lines l ON l.thread_id = page.thread_id AND l.user_id = @user
CROSS JOIN notifications n ON n.thread_id = l.thread_id AND n.user_id = @user AND n.event_id = coalesce(page.earlier_event_id, page.shown_event_id)
CROSS JOIN events e ON e.id = n.event_id
CROSS JOIN threads t ON t.id = l.thread_id
CROSS JOIN repos r ON r.id = t.repo_id
LEFT JOIN people a ON a.id = e.actor_id
LEFT JOIN red_branches rb ON t.kind = 16 AND rb.repo_id = t.repo_id
ORDER BY page.position DESC`

// InboxLines reads one page of a view, with as much of each event as a line shows.
func (q *Queries) InboxLines(ctx context.Context, view InboxView, paging model.Paging) (model.Page[model.InboxLine], error) {
	view.Through = min(cmp.Or(view.Through, math.MaxInt64), max(paging.Before-1, 1))
	lines, err := q.firstLines(ctx, view.search(), paging.Limit+1)
	return model.NewPage(lines, paging, func(l model.InboxLine) int64 { return l.Position }), err
}

// LinesWithNews reads the lines of some threads that lie above view.After. One that is unread has the sentence from before its news.
func (q *Queries) LinesWithNews(ctx context.Context, view InboxView, threads []model.ThreadID) ([]model.InboxLine, error) {
	return q.inboxLines(ctx, view.search(), int64(len(threads)), threads)
}

func (q *Queries) inboxLines(ctx context.Context, s lineSearch, size int64, threads []model.ThreadID) ([]model.InboxLine, error) {
	var lastEvents []model.EventID
	statement, args := s.complete(selectInboxLines, sql.Named("size", size), sql.Named("threads", jsonArray(threads)))
	lines, err := collect(ctx, q, statement, args, func(rows *sql.Rows, l *model.InboxLine) error {
		l.UserID, lastEvents = s.UserID, append(lastEvents, 0)
		e, t := &l.Event, &l.Event.Thread
		return rows.Scan(
			&l.Position, &l.Count, &l.Box, &l.IsUnread, &l.IsMuted, &l.IsSaved, &l.WakesAt, &l.Reason, &l.IsAddressed, &l.Team,
			&e.ID, &e.Kind, &e.Details, &e.CreatedAt, &e.Actor.ID, &e.Actor.Login, &e.Actor.IsBot,
			&t.ID, &t.Kind, &t.Number, &t.Ref, &t.Title, &t.State, &t.IsDraft, &t.ForgeURL, &t.HeadSHA,
			&t.Labels, &t.BaseBranch, &t.HeadBranch, &t.Size.Files, &t.Size.Additions, &t.Size.Deletions,
			&t.Repo.ID, &t.Repo.OrgID, &t.Repo.Slug, &t.Repo.FullName, &t.Repo.DefaultBranch, &l.IsFailing, &l.Taker, &lastEvents[len(lastEvents)-1],
		)
	})
	if err != nil {
		return nil, err
	}
	return lines, q.addLineExcerpts(ctx, s.UserID, lines, lastEvents)
}

const selectNewestPosition = `
SELECT coalesce(max((SELECT max(l.position) FROM inbox_lines l WHERE ` + inPile + `)), 1) FROM inbox_piles p WHERE p.user_id = ?`

// NewestPosition is the highest position in someone's inbox so far. Whatever arrives later gets a higher one.
func (q *Queries) NewestPosition(ctx context.Context, user model.UserID) (position int64, err error) {
	err = q.db.QueryRowContext(ctx, selectNewestPosition, user).Scan(&position)
	return position, err
}
