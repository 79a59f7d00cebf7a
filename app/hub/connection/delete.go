package connection

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// DeleteConnection deletes a connection with its repositories and identities. Accounts stay, and
// those that only this connection admitted do not count as leavers: their owners have left nothing.
func (f *Forges) DeleteConnection(ctx context.Context, name string) error {
	return f.db.Write(ctx, func(tx *db.Tx) error {
		row, err := connectionNamed(ctx, tx.Queries, name)
		if err != nil {
			return err
		}
		if err := tx.ReleaseForgeAccounts(ctx, row.ID); err != nil {
			return fmt.Errorf("release the accounts that were made through %s: %w", row.Name, err)
		}
		tx.AfterCommit(func() { f.apps.Delete(row.ID) })
		return model.Wrap(tx.DeleteConnection(ctx, row.ID), "delete connection %s", row.Name)
	})
}
