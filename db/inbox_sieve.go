package db

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"belfry/app/filter"
	"belfry/app/model"
)

// A search goes through the lines and looks up each one's thread and event. That ends early if many match, but is
// slow in a large inbox if few do. So a large inbox is first sieved: an index gives the threads that can match at all,
// and if those are few, the search looks up their lines alone. A sieve may give too many threads, but never too few.

const (
	fewestLinesToSieve = 2000
	// Reading a thread from an index is about this many times faster than looking up a line.
	mostThreadsPerLine = 20
)

// inboxSize tells whether a search is worth sieving.
type inboxSize struct{ lines, threads int64 }

func (s inboxSize) isLarge() bool { return s.lines >= fewestLinesToSieve }

// mostSieved is the number of threads beyond which a sieve saves too little.
func (s inboxSize) mostSieved() int64 { return s.lines / 4 }

const selectInboxSize = `
SELECT coalesce(sum(p.lines), 0), (SELECT coalesce(max(id), 0) FROM threads) FROM inbox_piles p WHERE ` + pileIsInView

// sizeOf is zero for a search that looks up few lines, however large the inbox is.
func (q *Queries) sizeOf(ctx context.Context, s lineSearch) (size inboxSize, err error) {
	if s.After == 0 && len(s.ofLine) > 0 {
		err = q.db.QueryRowContext(ctx, selectInboxSize, s.args(nil)...).Scan(&size.lines, &size.threads)
	}
	return size, err
}

// sieve gives the threads that can match as a JSON array, or nothing if every sieve has more than most.
func (q *Queries) sieve(ctx context.Context, user model.UserID, terms []filter.Term, size inboxSize, most int64) (threads string, err error) {
	for _, sieve := range sieves(terms, size) {
		statement := `
WITH found (id) AS MATERIALIZED (` + sieve.query + ` LIMIT @most + 1)
SELECT iif((SELECT count(*) FROM found) > @most, '', (SELECT json_group_array(id) FROM (SELECT id FROM found GROUP BY id)))`
		args := append([]any{sql.Named("user", user), sql.Named("most", most)}, sieve.args...)
		if err := q.db.QueryRowContext(ctx, statement, args...).Scan(&threads); err != nil || threads != "" {
			return threads, err
		}
	}
	return "", nil
}

// sieveSQL is a query for the ids of threads.
type sieveSQL struct {
	filterSQL
	query string
}

// sieves lists the ways to sieve by some terms. The one that may read all threads comes last.
func sieves(terms []filter.Term, size inboxSize) (list []sieveSQL) {
	var ofThread []filter.Term
	for _, term := range terms {
		var s sieveSQL
		if s.query = s.threadsByIndex(term); s.query != "" {
			list = append(list, s)
		}
		if isOfThread(term) {
			ofThread = append(ofThread, term)
		}
	}
	if len(ofThread) > 0 && size.lines*mostThreadsPerLine > size.threads {
		var s sieveSQL
		s.query = "SELECT t.id FROM " + s.threadsToScan(ofThread) + s.all(ofThread)
		list = append(list, s)
	}
	return list
}

// threadsByIndex is empty unless an index leads from each of the term's values to its threads.
func (s *filterSQL) threadsByIndex(term filter.Term) string {
	if term.IsNegated {
		return ""
	}
	queries := make([]string, len(term.Values))
	for i, value := range term.Values {
		switch {
		case term.Key == filter.Author:
			queries[i] = "SELECT id FROM threads WHERE author_id IN (" + s.people(value) + ")"
		case term.Key == filter.Actor:
			queries[i] = "SELECT thread_id FROM events WHERE actor_id IN (" + s.people(value) + ")"
		case term.Key == filter.Event:
			queries[i] = "SELECT thread_id FROM events WHERE kind = " + s.arg(value) + " COLLATE NOCASE"
		case term.Key == filter.Is && value == filter.Bot:
			queries[i] = "SELECT thread_id FROM events WHERE actor_id IN (" + bots + ") UNION ALL SELECT id FROM threads WHERE author_id IN (" + bots + ")"
		default:
			return ""
		}
	}
	return strings.Join(queries, " UNION ALL ")
}

const bots = "SELECT id FROM people WHERE is_bot = 1"

// threadsToScan follows FROM, and ends in a condition. It reads the threads of the inbox's repositories, or fewer if a term allows that.
func (s *filterSQL) threadsToScan(terms []filter.Term) string {
	const ofThread = " few CROSS JOIN threads t ON t.id = few.thread_id WHERE "
	const isOfInbox = "t.repo_id IN (SELECT repo_id FROM inbox_piles WHERE user_id = @user)"
	for _, term := range terms {
		switch {
		case term.IsNegated:
		case term.Key == filter.Path:
			mayMatch := model.Map(term.Values, func(glob string) string { return "instr(few.names, " + s.arg(filter.LiteralOf(glob)) + ")" })
			return "changed_paths" + ofThread + "(few.is_cut OR " + strings.Join(mayMatch, " OR ") + ")"
		case term.Key == filter.Is && slices.Equal(term.Values, []string{filter.Failing}):
			return "(SELECT thread_id FROM announced_checks UNION SELECT thread_id FROM red_branches)" + ofThread + "true"
		case term.Key == filter.Label:
			return "threads t INDEXED BY threads_labelled WHERE t.labels <> '' AND " + isOfInbox
		}
	}
	return "threads t INDEXED BY threads_searched WHERE " + isOfInbox
}

// isOfThread tells whether a term's condition uses only the thread t.
func isOfThread(term filter.Term) bool {
	if term.Key == filter.Is {
		return !slices.ContainsFunc(term.Values, func(value string) bool {
			return stateConditions[value] == "" || value == filter.Bot || value == filter.Unread
		})
	}
	return slices.Contains([]filter.Key{filter.Words, filter.Author, filter.Label, filter.Base, filter.Path}, term.Key)
}
