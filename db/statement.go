package db

import (
	"context"
	"database/sql"
	"encoding/json"
)

// The statements that sqlc cannot express share these.

func (q *Queries) eachRow(ctx context.Context, query string, args []any, read func(*sql.Rows) error) error {
	rows, err := q.db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := read(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

func collect[T any](ctx context.Context, q *Queries, query string, args []any, scan func(*sql.Rows, *T) error) (items []T, err error) {
	err = q.eachRow(ctx, query, args, func(rows *sql.Rows) error {
		items = append(items, *new(T))
		return scan(rows, &items[len(items)-1])
	})
	if err != nil {
		return nil, err
	}
	return items, nil
}

// scanOne reads a row of one column.
func scanOne[T any](rows *sql.Rows, value *T) error { return rows.Scan(value) }

// jsonArray writes a list for json_each. An empty one is [], because json_each reads null as one item.
func jsonArray[T ~string | ~int64 | [2]int64 | DeliveryTo | Reminder](values []T) string {
	if len(values) == 0 {
		return "[]"
	}
	text, _ := json.Marshal(values) // strings and numbers always encode
	return string(text)
}

func (tx *Tx) affected(ctx context.Context, statement string, args ...any) (int64, error) {
	result, err := tx.db.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (tx *Tx) execAll(ctx context.Context, args []any, statements ...string) error {
	for _, statement := range statements {
		if _, err := tx.db.ExecContext(ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}
