package notify

import (
	"context"
	"slices"

	"belfry/db"
)

// One transaction changes no more rows than this, which takes about 10 ms.
const rowsPerWrite = 250

// writeInSlices lets other writes have the database between slices.
func writeInSlices[T any](ctx context.Context, database *db.DB, rows []T, write func(*db.Tx, T) error) error {
	for slice := range slices.Chunk(rows, rowsPerWrite) {
		if err := database.Write(ctx, func(tx *db.Tx) error { return writeEach(tx, slice, write) }); err != nil {
			return err
		}
	}
	return nil
}

func writeEach[T any](tx *db.Tx, rows []T, write func(*db.Tx, T) error) error {
	for _, row := range rows {
		if err := write(tx, row); err != nil {
			return err
		}
	}
	return nil
}
