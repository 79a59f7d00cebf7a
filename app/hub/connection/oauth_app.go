package connection

import (
	"context"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// SetOAuthApp stores the application through which people sign in with a connection's forge.
func (f *Forges) SetOAuthApp(ctx context.Context, connection model.ConnectionID, clientID, clientSecret string) error {
	clientID, err := input.ParseLine("client_id", clientID)
	if err != nil {
		return err
	}
	if clientSecret, err = input.ParseLine("client_secret", clientSecret); err != nil {
		return err
	}
	return f.db.Write(ctx, func(tx *db.Tx) error {
		err := tx.SetOAuthApp(ctx, connection, clientID, f.keys.Seal(clientSecret))
		return model.Wrap(err, "store the OAuth application of connection %d", connection)
	})
}

// RemoveOAuthApp turns sign-in through a connection's forge off. Accounts and sessions stay.
func (f *Forges) RemoveOAuthApp(ctx context.Context, connection model.ConnectionID) error {
	return f.db.Write(ctx, func(tx *db.Tx) error {
		return model.Wrap(tx.DeleteOAuthApp(ctx, connection), "delete the OAuth application of connection %d", connection)
	})
}
