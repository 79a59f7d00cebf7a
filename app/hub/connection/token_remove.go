package connection

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// RemoveForgeToken returns a connection to the access rules that apply without a token. The
// lists that its syncs stored are deleted too, since nothing would keep them up to date.
func (f *Forges) RemoveForgeToken(ctx context.Context, connection model.Connection) error {
	if connection.HasApp {
		return errUsesApp
	}
	unlock, err := f.lockSync(ctx, connection.ID)
	if err != nil {
		return err
	}
	defer unlock()
	return f.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.SetForgeToken(ctx, nil, connection.ID); err != nil {
			return fmt.Errorf("remove the API token of %s: %w", connection.Name, err)
		}
		if err := forgetSurveys(ctx, tx, connection); err != nil {
			return err
		}
		deferred, err := tx.DeferredChanges(ctx, connection.ID)
		if err != nil {
			return fmt.Errorf("list the deferred changes of %s: %w", connection.Name, err)
		}
		for _, row := range deferred {
			if err := f.release(ctx, tx, connection, row); err != nil {
				return err
			}
		}
		return model.Wrap(tx.DeleteSync(ctx, connection.ID), "delete the sync state of %s", connection.Name)
	})
}

func forgetSurveys(ctx context.Context, tx *db.Tx, connection model.Connection) error {
	for _, forget := range []func(context.Context, model.ConnectionID) error{
		tx.ForgetSyncedRepos, tx.ForgetGrants, tx.ForgetForgeWatches, tx.ForgetOrgAdmins, tx.ForgetTeamMembers, tx.ForgetForgeHooks, tx.ForgetGoneRepos,
	} {
		if err := forget(ctx, connection.ID); err != nil {
			return fmt.Errorf("delete the synced lists of %s: %w", connection.Name, err)
		}
	}
	return model.Wrap(tx.DeleteSyncNotices(ctx, syncTopic(connection, "%")), "delete the sync notices of %s", connection.Name)
}
