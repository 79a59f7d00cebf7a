package db

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// table is what a purge needs to know of a table. All its statements take a JSON list of keys, and a limit.
type table struct {
	name        string
	key         []string
	deleteByKey string
	references  []reference // to it, in the order in which they are cleared
}

// reference is a foreign key that deletes its rows, or sets itself to NULL, when what it refers to goes.
type reference struct {
	table   *table // that has it
	columns []string
	// Either one statement does that, or other rows refer to these in turn, and their keys are selected.
	change, selectKeys string
	setsNull           bool
	isExtension        bool // the foreign key is its table's whole key
}

// Tables are cleared newest first, since a table is made after those that it builds on. These are the exceptions:
// triggers on other tables look through repositories and threads, and rows name events and people without owning them.
// Threads must also go before their repository's row in badge_repo_versions, or a badge would go on counting their lines.
var purgeOrder = map[string]int{"repos": -1, "threads": -1, "events": 1, "people": 1}

// purgeWeights say how many more rows a row c counts as. A trigger deletes a relayed body with its last delivery, and 8 MB of those fill a slice.
var purgeWeights = map[string]string{"webhook_deliveries": "(SELECT relayed_size / 20000 FROM webhook_payloads WHERE id = c.payload_id)"}

const selectTableKeys = `SELECT t.name, coalesce((
    SELECT group_concat(name, ' ') FROM (SELECT c.name FROM pragma_table_info(t.name) c WHERE c.pk > 0 ORDER BY c.pk)
), 'rowid') FROM sqlite_schema t WHERE t.type = 'table'`

const selectForeignKeys = `SELECT t.name, k."table", group_concat(k."from", ' ' ORDER BY k.seq), k.on_delete = 'SET NULL'
FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
WHERE t.type = 'table' AND k.on_delete IN ('CASCADE', 'SET NULL') GROUP BY t.rowid, k.id ORDER BY t.rowid DESC`

// schema reads the tables and their foreign keys from SQLite, the first time. Every foreign key refers to a primary key.
func (tx *Tx) schema(ctx context.Context) (map[string]*table, error) {
	if tx.database.tables != nil {
		return tx.database.tables, nil
	}
	tables := map[string]*table{}
	err := tx.eachRow(ctx, selectTableKeys, nil, func(rows *sql.Rows) error {
		var name, key string
		err := rows.Scan(&name, &key)
		tables[name] = &table{name: name, key: strings.Fields(key)}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("list the tables: %w", err)
	}
	err = tx.eachRow(ctx, selectForeignKeys, nil, func(rows *sql.Rows) error {
		var child, parent, columns string
		var setsNull bool
		if err := rows.Scan(&child, &parent, &columns, &setsNull); err != nil {
			return err
		}
		tables[parent].references = append(tables[parent].references, reference{table: tables[child], columns: strings.Fields(columns), setsNull: setsNull})
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("list the foreign keys: %w", err)
	}
	for _, t := range tables {
		t.writeStatements()
	}
	tx.database.tables = tables
	return tables, nil
}

func (t *table) writeStatements() {
	t.deleteByKey = "DELETE FROM " + t.name + t.whereListed(t.key)
	slices.SortStableFunc(t.references, func(a, b reference) int { return cmp.Compare(purgeOrder[a.table.name], purgeOrder[b.table.name]) })
	for i := range t.references {
		from := &t.references[i]
		child := from.table
		from.isExtension = slices.Equal(from.columns, child.key)
		switch {
		case from.setsNull:
			from.change = "UPDATE " + child.name + " SET " + strings.Join(from.columns, " = NULL, ") + " = NULL" + child.whereListed(from.columns)
		case len(child.references) == 0:
			from.change = "DELETE FROM " + child.name + child.whereListed(from.columns)
		default:
			from.selectKeys = "SELECT json_array(c." + strings.Join(child.key, ", c.") + "), " + cmp.Or(purgeWeights[child.name], "0") + child.fromListed(from.columns)
		}
	}
}

// fromListed gives the rows c whose columns have the values of an item in the list.
func (t *table) fromListed(columns []string) string {
	matches := make([]string, len(columns))
	for i, column := range columns {
		matches[i] = fmt.Sprintf("c.%s = listed.value ->> %d", column, i)
	}
	return " FROM json_each(?) listed CROSS JOIN " + t.name + " c ON " + strings.Join(matches, " AND ") + " LIMIT ?"
}

func (t *table) whereListed(columns []string) string {
	return " WHERE (" + strings.Join(t.key, ", ") + ") IN (SELECT c." + strings.Join(t.key, ", c.") + t.fromListed(columns) + ")"
}
