package db

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"belfry/app/model"
)

const (
	purgeSlice = 400 // rows in one transaction
	// purgeParents is how many rows of a table are emptied of what refers to them at a time.
	purgeParents = 64
)

// Organizations go first, so that no time is spent on taking people out of threads that are about to go.
const selectDeleted = `
SELECT 'orgs', id FROM orgs WHERE is_deleted = 1
UNION ALL SELECT 'connections', id FROM connections WHERE is_deleted = 1
UNION ALL SELECT 'users', id FROM users WHERE is_deleted = 1
LIMIT 1`

// NextPurge is a time in the past if something deleted still has rows, and otherwise zero.
func NextPurge(ctx context.Context, q *Queries) (model.Time, error) {
	if name, _, err := q.firstDeleted(ctx); err != nil || name == "" {
		return 0, err
	}
	return model.LongAgo, nil
}

func (q *Queries) firstDeleted(ctx context.Context) (table string, id int64, err error) {
	if err := q.db.QueryRowContext(ctx, selectDeleted).Scan(&table, &id); err != nil && !Missing(err) {
		return "", 0, fmt.Errorf("look for what has been deleted: %w", err)
	}
	return table, id, nil
}

// Purge removes one slice of the rows of what has been deleted. It does what the foreign keys would do
// in one statement, from the leaves up, so it keeps no state and a new table needs no code here.
func (tx *Tx) Purge(ctx context.Context) error {
	tables, err := tx.schema(ctx)
	if err != nil {
		return err
	}
	for p := (purge{tx: tx, left: purgeSlice}); p.left > 0; {
		name, id, err := tx.firstDeleted(ctx)
		if err != nil || name == "" {
			return err
		}
		if err := p.remove(ctx, tables[name], []string{fmt.Sprintf("[%d]", id)}); err != nil {
			return fmt.Errorf("purge row %d of %s: %w", id, name, err)
		}
	}
	return nil
}

// purge is one slice. It names a row by its key, written as a JSON array.
type purge struct {
	tx   *Tx
	left int64 // how many more rows it may change
}

// remove deletes rows of a table, once nothing refers to them any more.
func (p *purge) remove(ctx context.Context, t *table, keys []string) error {
	list := "[" + strings.Join(keys, ",") + "]"
	for _, from := range t.references {
		if err := p.clear(ctx, from, list); err != nil || p.left <= 0 {
			return err
		}
	}
	return p.change(ctx, t.deleteByKey, list, int64(len(keys)))
}

// clear deals with the rows that refer to those in a list, until none is left or the slice is full.
func (p *purge) clear(ctx context.Context, from reference, list string) error {
	if from.change != "" {
		return p.change(ctx, from.change, list, p.left)
	}
	for p.left > 0 {
		keys, weight, err := p.next(ctx, from, list)
		if err != nil || len(keys) == 0 {
			return err
		}
		if err := p.remove(ctx, from.table, keys); err != nil {
			return err
		}
		p.left -= weight
	}
	return nil
}

// next picks rows that refer to those in a list, until their weight fills the slice.
func (p *purge) next(ctx context.Context, from reference, list string) (keys []string, weight int64, err error) {
	err = p.tx.eachRow(ctx, from.selectKeys, []any{list, purgeParents}, func(rows *sql.Rows) error {
		var key string
		var own int64
		err := rows.Scan(&key, &own)
		if weight < p.left {
			keys, weight = append(keys, key), weight+own
		}
		return err
	})
	return keys, weight, err
}

func (p *purge) change(ctx context.Context, statement, list string, limit int64) error {
	changed, err := p.tx.affected(ctx, statement, list, limit)
	p.left -= changed
	return err
}

// deleteExtensions deletes the rows that only add columns to one row of a table, such as an account's password or a connection's sync.
func (tx *Tx) deleteExtensions(ctx context.Context, name string, id int64) error {
	tables, err := tx.schema(ctx)
	if err != nil {
		return err
	}
	for _, from := range tables[name].references {
		if !from.isExtension {
			continue
		}
		if _, err := tx.affected(ctx, from.table.deleteByKey, fmt.Sprintf("[[%d]]", id), 1); err != nil {
			return err
		}
	}
	return nil
}
