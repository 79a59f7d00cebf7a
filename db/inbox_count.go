package db

import (
	"context"
	"database/sql"
	"slices"

	"belfry/app/filter"
	"belfry/app/model"
)

// @by_line is set when the filter asks for something that differs within a pile, such as the title. Grouping
// single lines costs as much as finding them, so that is left to those that are sieved or may be muted alone.
const selectInboxTallies = withPiles + `
SELECT slug, full_name, reasons, is_unread, is_muted, sum(lines) FROM (
    SELECT slug, full_name, reasons, is_unread, is_muted,
        iif(is_mixed OR @by_line, (SELECT count(*) FROM inbox_lines l WHERE ` + inPile + ` AND ` + lineIsInView + ` AND ` + lineOfPileIsReadable + `), lines) AS lines
    FROM piles p WHERE NOT (needs_row_check OR @is_sieved)
    UNION ALL
    SELECT p.slug, p.full_name, p.reasons, p.is_unread, ` + lineIsMuted + `, 1 FROM` + linesOfView + `
      AND (p.needs_row_check OR @is_sieved) AND ` + lineOfPileIsReadable + `
)
GROUP BY slug, reasons, is_unread, is_muted HAVING sum(lines) > 0`

// InboxTallies counts the lines of a view.
func (q *Queries) InboxTallies(ctx context.Context, view InboxView) ([]model.InboxTally, error) {
	s := view.search()
	size, err := q.sizeOf(ctx, s)
	if err != nil {
		return nil, err
	}
	if size.isLarge() {
		return q.talliesBySieve(ctx, s, size)
	}
	return q.tallies(ctx, s)
}

func (q *Queries) tallies(ctx context.Context, s lineSearch) ([]model.InboxTally, error) {
	statement, args := s.complete(selectInboxTallies,
		sql.Named("by_line", len(s.ofLine) > 0 || s.After != 0 || s.Through != 0), sql.Named("is_sieved", s.sieved != ""))
	return collect(ctx, q, statement, args, func(rows *sql.Rows, t *model.InboxTally) error {
		return rows.Scan(&t.RepoSlug, &t.RepoName, &t.Reasons, &t.IsUnread, &t.IsMuted, &t.Lines)
	})
}

// talliesBySieve looks up only the lines that can match. If those are many, but each term leaves out few, it takes those off the whole.
func (q *Queries) talliesBySieve(ctx context.Context, s lineSearch, size inboxSize) (tallies []model.InboxTally, err error) {
	if s.sieved, err = q.sieve(ctx, s.UserID, s.ofLine, size, size.mostSieved()); err != nil {
		return nil, err
	}
	if s.sieved != "" {
		return q.tallies(ctx, s)
	}
	leftOut, err := q.leftOut(ctx, s, size)
	if err != nil {
		return nil, err
	}
	if len(leftOut) > 0 {
		s.ofLine = nil
	}
	if tallies, err = q.tallies(ctx, s); err != nil {
		return nil, err
	}
	for _, part := range leftOut {
		fewer, err := q.tallies(ctx, part)
		if err != nil {
			return nil, err
		}
		tallies = subtract(tallies, fewer)
	}
	return tallies, nil
}

// leftOut has a sieved search for each term, which finds the lines that this term is the first to leave out.
// It is empty unless all of them can be sieved.
func (q *Queries) leftOut(ctx context.Context, s lineSearch, size inboxSize) (parts []lineSearch, err error) {
	// A pull request whose paths are cut off matches both path:x and -path:x.
	if slices.ContainsFunc(s.ofLine, func(term filter.Term) bool { return term.Key == filter.Path }) {
		return nil, nil
	}
	for i, term := range s.ofLine {
		part := s
		term.IsNegated, part.ofLine = !term.IsNegated, s.ofLine[:i]
		part = part.with(term)
		if part.sieved, err = q.sieve(ctx, s.UserID, []filter.Term{term}, size, size.mostSieved()); err != nil || part.sieved == "" {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, nil
}

func subtract(tallies, fewer []model.InboxTally) []model.InboxTally {
	withoutLines := func(tally model.InboxTally) model.InboxTally {
		tally.Lines = 0
		return tally
	}
	lost := map[model.InboxTally]int{}
	for _, tally := range fewer {
		lost[withoutLines(tally)] = tally.Lines
	}
	for i, tally := range tallies {
		tallies[i].Lines -= lost[withoutLines(tally)]
	}
	return slices.DeleteFunc(tallies, func(tally model.InboxTally) bool { return tally.Lines <= 0 })
}
