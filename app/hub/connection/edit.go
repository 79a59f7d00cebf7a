package connection

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// Edit is a change to a connection. An empty field leaves its setting unchanged.
type Edit struct {
	URL, Secret string
	// Token is the API token for a new address.
	Token         string
	KeepsExcerpts *bool
}

// EditConnection gives a connection another address or webhook secret, or says whether it keeps excerpts.
func (f *Forges) EditConnection(ctx context.Context, name string, in Edit) (model.Connection, error) {
	return db.Writing(ctx, f.db, func(tx *db.Tx) (model.Connection, error) {
		row, err := connectionNamed(ctx, tx.Queries, name)
		if err != nil {
			return model.Connection{}, err
		}
		address, err := input.ParseForgeURL(cmp.Or(strings.TrimSpace(in.URL), row.URL))
		if err != nil {
			return model.Connection{}, err
		}
		if address != row.URL {
			if err := f.resetCredentials(ctx, tx, row.Model(), strings.TrimSpace(in.Token)); err != nil {
				return model.Connection{}, err
			}
		}
		if secret := strings.TrimSpace(in.Secret); secret != "" {
			row.Secret = f.keys.Seal(secret)
		}
		if in.KeepsExcerpts != nil {
			if err := setKeepsExcerpts(ctx, tx, row, *in.KeepsExcerpts); err != nil {
				return model.Connection{}, err
			}
			row.IsKeepingExcerpts = *in.KeepsExcerpts
		}
		row.URL = address
		return row.Model(), model.Wrap(tx.UpdateConnection(ctx, row.URL, row.Secret, row.ID), "update connection %s", row.Name)
	})
}

// resetCredentials is called when a connection's address changes, so that credentials given for
// the old address are never sent to the new one. The API token must be entered again, and
// sign-in is off until its OAuth application is entered again.
func (f *Forges) resetCredentials(ctx context.Context, tx *db.Tx, connection model.Connection, token string) error {
	app, err := appOf(ctx, tx.Queries, connection.ID)
	if err != nil {
		return err
	}
	if app.ForgeID != 0 {
		return model.Invalid("url", "the GitHub App belongs to %s. Remove the App before you change the address.", connection.URL)
	}
	if err := tx.DeleteOAuthApp(ctx, connection.ID); err != nil {
		return fmt.Errorf("delete the OAuth application of %s: %w", connection.Name, err)
	}
	if !connection.HasToken {
		return nil
	}
	if token == "" {
		return model.Invalid("url", "a new address needs the API token again: the stored one is sent only to %s", connection.URL)
	}
	return f.storeToken(ctx, tx, connection, token)
}
