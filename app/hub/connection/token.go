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
	if row.HasApp {
		return f.newAppAPI(row.Model()), nil
	}
	token, err := f.keys.Unseal(row.Token)
	if err != nil {
		return nil, err
	}
	if token == "" {
		return nil, needsToken(field)
	}
	return NewAPI(row.Model(), token), nil
}

func needsToken(field string) error {
	return model.Invalid(field, "this needs an API token, and the connection has none")
}

// ConnectionAPI reads a connection's forge with its token or its GitHub App.
func (f *Forges) ConnectionAPI(row db.Connection) (forge.API, error) { return f.forgeAPI(row, "token") }

// SetForgeToken checks a token with the connection's forge, stores it, and starts a sync.
func (f *Forges) SetForgeToken(ctx context.Context, connection model.Connection, token string) error {
	if connection.HasApp {
		return errUsesApp
	}
	if token = strings.TrimSpace(token); token == "" {
		return model.Invalid("token", "is required")
	}
	if err := f.tryToken(ctx, connection, token); err != nil {
		return model.Invalid("token", "was not saved: %v", err)
	}
	return f.db.Write(ctx, func(tx *db.Tx) error { return f.storeToken(ctx, tx, connection, token) })
}

func (f *Forges) tryToken(ctx context.Context, connection model.Connection, token string) error {
	_, err := NewAPI(connection, token).Token(ctx)
	if err == nil || rest.Is(err, rest.RateLimited) {
		return nil
	}
	f.log.Warn("a token was not accepted", "connection", connection.Name, "error", err, "cause", errors.Unwrap(err))
	return err
}

func (f *Forges) storeToken(ctx context.Context, tx *db.Tx, connection model.Connection, token string) error {
	if err := tx.SetForgeToken(ctx, f.keys.Seal(token), connection.ID); err != nil {
		return fmt.Errorf("store the API token of %s: %w", connection.Name, err)
	}
	return restartSync(ctx, tx, connection.ID)
}

// CheckForgeToken asks the forge whether it accepts a connection's token or App. It returns the time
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
