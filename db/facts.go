package db

import (
	"context"

	"belfry/app/filter"
	"belfry/app/model"
)

// Facts reads what a filter can ask of a thread, whoever may read it.
func (q *Queries) Facts(ctx context.Context, thread model.Thread) (*filter.Facts, error) {
	row, err := q.FactsRow(ctx, thread.ID)
	if err != nil {
		return nil, err
	}
	facts := &filter.Facts{Thread: thread, ForgeName: row.ForgeName, ForgeKind: model.ForgeKind(row.ForgeKind), IsFailing: row.IsFailing}
	if facts.Author, err = q.Person(ctx, thread.AuthorID); err != nil {
		return nil, err
	}
	facts.Paths, err = q.PathsOf(ctx, thread)
	return facts, err
}
