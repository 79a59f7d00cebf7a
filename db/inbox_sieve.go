package db

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"belfry/app/filter"
	"belfry/app/model"
)

// A search goes through the lines, newest first, and looks up each one's thread. That ends early if many match, but
// is slow in a large inbox if few do. Reading all threads from one index is about twenty times faster for each. So
// a large inbox is first sieved: if only a few threads match at all, the search looks at their lines alone.

const (
	fewestLinesToSieve = 2000
	mostThreadsPerLine = 20
	mostSieved         = 1000
)

const selectInboxSize = `
SELECT coalesce(sum(lines), 0), (SELECT coalesce(max(id), 0) FROM threads)
FROM inbox_piles WHERE user_id = @user AND box IN (SELECT value FROM json_each(@boxes)) AND is_saved >= @only_saved AND is_unread >= @only_unread`

// sievedLines stands in for pileLines.
const sievedLines = ` json_each(@sieved) s CROSS JOIN inbox_lines l ON l.thread_id = s.value AND l.user_id = @user CROSS JOIN piles p ON ` + inPile

// narrowed is the view, sieved if that is worth it. It also tells whether a search may have to look up many lines all the same.
func (q *Queries) narrowed(ctx context.Context, view InboxView) (_ InboxView, isLong bool, err error) {
	_, ofLine := view.terms()
	if view.After != 0 || len(ofLine) == 0 {
		return view, false, nil
	}
	var lines, threads int64
	if err := q.db.QueryRowContext(ctx, selectInboxSize, view.args(nil)...).Scan(&lines, &threads); err != nil || lines < fewestLinesToSieve {
		return view, false, err
	}
	if lines*mostThreadsPerLine > threads && slices.ContainsFunc(ofLine, canSieve) {
		view, err = q.sieve(ctx, view)
	}
	return view, view.sieved == "", err
}

// searchLines reads the first lines of a view. A long search tries the newest fiftieth of its positions
// first, since it would otherwise read to the end of each pile that has no match.
func (q *Queries) searchLines(ctx context.Context, view InboxView, size int64) ([]model.InboxLine, error) {
	view, isLong, err := q.narrowed(ctx, view)
	if err != nil {
		return nil, err
	}
	if recent := view; isLong {
		newest, err := q.NewestPosition(ctx, view.UserID)
		if err != nil {
			return nil, err
		}
		recent.After = min(newest, view.Through) - newest/50
		if lines, err := q.inboxLines(ctx, recent, size, nil); err != nil || int64(len(lines)) == size {
			return lines, err
		}
	}
	return q.inboxLines(ctx, view, size, nil)
}

func (q *Queries) sieve(ctx context.Context, view InboxView) (InboxView, error) {
	var s filterSQL
	_, ofLine := view.terms()
	terms := slices.DeleteFunc(ofLine, func(term filter.Term) bool { return !canSieve(term) })
	statement := "SELECT t.id FROM " + s.threadsToSieve(terms) + s.all(terms) + " LIMIT @most"
	threads, err := collect(ctx, q, statement, append(s.args, sql.Named("user", view.UserID), sql.Named("most", mostSieved+1)),
		func(rows *sql.Rows, id *model.ThreadID) error { return rows.Scan(id) })
	if len(threads) <= mostSieved {
		view.sieved = jsonArray(threads)
	}
	return view, err
}

// threadsToSieve follows FROM, and ends in a condition. It begins with a smaller table than threads if a term allows that.
func (s *filterSQL) threadsToSieve(terms []filter.Term) string {
	const ofThread = " few CROSS JOIN threads t ON t.id = few.thread_id WHERE "
	for _, term := range terms {
		switch {
		case term.IsNegated:
		case term.Key == filter.Path:
			mayMatch := model.Map(term.Values, func(glob string) string { return "instr(few.names, " + s.arg(filter.LiteralOf(glob)) + ")" })
			return "changed_paths" + ofThread + "(few.is_cut OR " + strings.Join(mayMatch, " OR ") + ")"
		case term.Key == filter.Is && slices.Equal(term.Values, []string{filter.Failing}):
			return "(SELECT thread_id FROM announced_checks UNION SELECT thread_id FROM red_branches)" + ofThread + "true"
		}
	}
	return "threads t INDEXED BY threads_searched WHERE true"
}

// canSieve tells whether a term's condition uses only the thread t.
func canSieve(term filter.Term) bool {
	if term.Key == filter.Is {
		return !slices.ContainsFunc(term.Values, func(value string) bool {
			return stateConditions[value] == "" || value == filter.Bot || value == filter.Unread
		})
	}
	return slices.Contains([]filter.Key{filter.Words, filter.Author, filter.Label, filter.Base, filter.Path}, term.Key)
}
