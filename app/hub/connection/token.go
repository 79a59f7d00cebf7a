package connection

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// forgeAPI makes a client for a connection's forge. If the connection has no token, the refusal
// names field, so that a page can show it in the right place.
func (f *Forges) forgeAPI(row db.Connection, field string) (forge.API, error) {
	token, err := f.keys.Unseal(row.Token)
	if err != nil {
		return nil, err
	}
	if token == "" {
		return nil, model.Invalid(field, "this needs an API token, and the connection has none")
	}
	return NewAPI(row.Model(), token), nil
}

// SetForgeToken checks a token with the connection's forge, stores it, and starts a sync.
func (f *Forges) SetForgeToken(ctx context.Context, connection model.Connection, token string) error {
	if token = strings.TrimSpace(token); token == "" {
		return model.Invalid("token", "is required")
	}
	if _, err := NewAPI(connection, token).Token(ctx); err != nil && !rest.Is(err, rest.RateLimited) {
		f.log.Warn("a token was not accepted", "connection", connection.Name, "error", err, "cause", errors.Unwrap(err))
		return model.Invalid("token", "was not saved: %v", err)
	}
	return f.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.SetForgeToken(ctx, f.keys.Seal(token), connection.ID); err != nil {
			return fmt.Errorf("store the API token of %s: %w", connection.Name, err)
		}
		return restartSync(ctx, tx, connection.ID)
	})
}

// RemoveForgeToken returns a connection to the access rules that apply without a token. The
// lists that its syncs stored are deleted too, since nothing would keep them up to date.
func (f *Forges) RemoveForgeToken(ctx context.Context, connection model.Connection) error {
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

// CheckForgeToken asks the forge whether it accepts a connection's token. It returns the time
// at which the token expires, or zero if there is none.
func (f *Forges) CheckForgeToken(ctx context.Context, connection model.Connection) (expiresAt model.Time, err error) {
	row, err := connectionNamed(ctx, f.db.Queries, connection.Name)
	if err != nil {
		return 0, err
	}
	api, err := f.forgeAPI(row, "token")
	if err != nil {
		return 0, err
	}
	token, err := api.Token(ctx)
	if err != nil {
		return 0, err
	}
	return token.ExpiresAt, nil
}
