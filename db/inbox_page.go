package db

import (
	"context"
	"database/sql"

	"belfry/app/model"
)

// mostSievedAtOnce is the number of threads whose lines a page looks up all at once, and then sorts.
const mostSievedAtOnce = 500

// firstLines reads the first lines of a search.
func (q *Queries) firstLines(ctx context.Context, s lineSearch, count int64) ([]model.InboxLine, error) {
	if s.takesMostLines() {
		return q.firstLinesOfNewestPiles(ctx, s, count)
	}
	size, err := q.sizeOf(ctx, s)
	if err != nil {
		return nil, err
	}
	if size.isLarge() {
		if s.sieved, err = q.sieve(ctx, s.UserID, s.ofLine, size, mostSievedAtOnce); err != nil {
			return nil, err
		}
		if s.sieved == "" {
			return q.firstLinesInSteps(ctx, s, size, count)
		}
	}
	return q.inboxLines(ctx, s, count, nil)
}

func (s lineSearch) takesMostLines() bool {
	return len(s.ofPile)+len(s.ofLine) == 0 && s.Reason == 0 && s.Repo == "" && !s.Muted && s.After == 0
}

const selectNewestPiles = `
SELECT json_group_array(repo_id), iif(count(newest) < @size, 0, min(newest)) FROM (
    SELECT p.repo_id, (SELECT max(l.position) FROM inbox_lines l WHERE ` + inPile + ` AND l.position <= @through) AS newest
    FROM inbox_piles p WHERE ` + pileIsInView + ` ORDER BY newest DESC LIMIT @size
)`

// firstLinesOfNewestPiles tries the piles with the newest lines first, since checking the access to a pile costs more than finding those.
func (q *Queries) firstLinesOfNewestPiles(ctx context.Context, s lineSearch, count int64) ([]model.InboxLine, error) {
	newest := s
	if err := q.db.QueryRowContext(ctx, selectNewestPiles, s.args([]any{sql.Named("size", 2*count)})...).Scan(&newest.repos, &newest.After); err != nil {
		return nil, err
	}
	if newest.After == 0 { // There are no other piles.
		return q.inboxLines(ctx, s, count, nil)
	}
	lines, err := q.inboxLines(ctx, newest, count, nil)
	if err != nil || int64(len(lines)) == count {
		return lines, err
	}
	s.Through = newest.After
	older, err := q.inboxLines(ctx, s, count-int64(len(lines)), nil)
	return append(lines, older...), err
}

// firstLinesInSteps reads from the newest position down, in three ever longer steps, since one statement would read
// to the end of each pile that has no match. If the first step does not fill the page, it tries a wider sieve.
func (q *Queries) firstLinesInSteps(ctx context.Context, s lineSearch, size inboxSize, count int64) (lines []model.InboxLine, err error) {
	newest, err := q.NewestPosition(ctx, s.UserID)
	if err != nil {
		return nil, err
	}
	s.Through = min(s.Through, newest)
	read := func(step lineSearch) (isDone bool, err error) {
		found, err := q.inboxLines(ctx, step, count-int64(len(lines)), nil)
		lines, s.Through = append(lines, found...), step.After
		return err != nil || int64(len(lines)) == count || step.After == 0, err
	}
	if isDone, err := read(s.ofNewest(newest / 50)); isDone {
		return lines, err
	}
	if s.sieved, err = q.sieve(ctx, s.UserID, s.ofLine, size, size.mostSieved()); err != nil {
		return nil, err
	}
	second := s.ofNewest(newest / 8)
	if s.sieved != "" {
		if second, err = q.ofNewestSieved(ctx, s, 4*count); err != nil {
			return nil, err
		}
	}
	if isDone, err := read(second); isDone {
		return lines, err
	}
	_, err = read(s)
	return lines, err
}

// ofNewest limits a search to a number of its newest positions.
func (s lineSearch) ofNewest(positions int64) lineSearch {
	s.After = max(s.Through-positions, 0)
	return s
}

const selectNewestSieved = `
SELECT json_group_array(thread_id), iif(count(*) < @size, 0, min(position)) FROM (
    SELECT l.thread_id, l.position FROM json_each(@sieved) s CROSS JOIN inbox_lines l ON l.thread_id = s.value AND l.user_id = @user
    WHERE l.position <= @through ORDER BY l.position DESC LIMIT @size
)`

// ofNewestSieved limits a sieved search to a number of its newest lines.
func (q *Queries) ofNewestSieved(ctx context.Context, s lineSearch, lines int64) (lineSearch, error) {
	err := q.db.QueryRowContext(ctx, selectNewestSieved, s.args([]any{sql.Named("sieved", s.sieved), sql.Named("size", lines)})...).Scan(&s.sieved, &s.After)
	return s, err
}
