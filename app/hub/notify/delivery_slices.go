package notify

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// One transaction changes no more rows than this, which takes about 10 ms.
const rowsPerWrite = 250

// writeInSlices lets other writes have the database between slices.
func writeInSlices[T any](ctx context.Context, database *db.DB, rows []T, write func(*db.Tx, T) error) error {
	return model.Wrap(db.WriteInSlices(ctx, database, rows, rowsPerWrite, write), "write deliveries")
}
