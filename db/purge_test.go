package db

import "testing"

// A purge reads its statements from the schema, so the test of all other statements' plans does not see them.
func TestAPurgeFindsEveryRowByAnIndex(t *testing.T) {
	t.Parallel()
	d := openTemporary(t)
	tables, err := Writing(t.Context(), d, func(tx *Tx) (map[string]*table, error) { return tx.schema(t.Context()) })
	if err != nil {
		t.Fatal(err)
	}
	for _, parent := range tables {
		for _, from := range parent.references {
			for _, scanned := range scannedTables(t, d, from.change+from.selectKeys) {
				if scanned == from.table.name {
					t.Errorf("%s is scanned for the rows that refer to %s by %v", scanned, parent.name, from.columns)
				}
			}
		}
	}
}
