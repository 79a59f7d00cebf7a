package db

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"belfry/app/filter"
	"belfry/app/model"
)

const filterCounts = "/* a count for each filter */"

const selectFilterCounts = withPiles + `,
newest AS MATERIALIZED (SELECT p.*, l.thread_id AS line_id FROM` + matchingLines + ` ORDER BY l.position DESC LIMIT @size)
SELECT count(*) ` + filterCounts + `
FROM newest p
CROSS JOIN inbox_lines l ON l.thread_id = p.line_id AND l.user_id = @user
CROSS JOIN threads t ON t.id = l.thread_id
CROSS JOIN repos r ON r.id = p.repo_id`

// CountByFilter reads the newest lines of a view once, and counts those that each filter picks. It also says how many it read.
func (q *Queries) CountByFilter(ctx context.Context, view InboxView, filters []filter.Filter, most int) (counts []int, read int, err error) {
	var terms filterSQL
	var columns strings.Builder
	counts = make([]int, len(filters))
	into := []any{&read}
	for i, f := range filters {
		columns.WriteString(", count(*) FILTER (WHERE true" + terms.all(f) + ")")
		into = append(into, &counts[i])
	}
	statement := strings.Replace(selectFilterCounts, filterCounts, columns.String(), 1)
	err = q.db.QueryRowContext(ctx, statement, view.args(append(terms.args, sql.Named("size", most)))...).Scan(into...)
	return counts, read, err
}

// IsCountedByPile tells whether counting what a filter picks costs the same however large the inbox is.
func IsCountedByPile(f filter.Filter) bool {
	return !slices.ContainsFunc(f, func(term filter.Term) bool { return !isOfPile(term) })
}

const selectPullsWithoutPaths = withPiles + `
SELECT l.thread_id FROM` + linesOfView + ` AND p.kind = 2 AND (SELECT connection_id FROM repos WHERE id = p.repo_id) IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM threads t WHERE t.id = l.thread_id AND ` + hasCurrentPaths + `)
  AND ` + lineOfPileIsReadable + `
ORDER BY l.position DESC LIMIT @size`

// PullsWithoutPaths lists the newest pull requests of a view that have no current paths.
func (q *Queries) PullsWithoutPaths(ctx context.Context, view InboxView, most int) ([]model.ThreadID, error) {
	statement, args := view.search().complete(selectPullsWithoutPaths, sql.Named("size", most))
	return collect(ctx, q, statement, args, scanOne[model.ThreadID])
}
