package connection

import (
	"context"
	"fmt"
	"strings"

	"belfry/app/model"
	"belfry/db"
)

var errUsesApp = model.Invalid("token", "this connection uses a GitHub App. Remove the App instead, and give a token then if one is to take its place.")

// RemoveGitHubApp makes Belfry forget a connection's App, and changes nothing on GitHub. If a token is given,
// it takes the App's place with no gap. Otherwise a connection that used the App is left as by RemoveForgeToken.
func (f *Forges) RemoveGitHubApp(ctx context.Context, connection model.ConnectionID, token string) error {
	unlock, err := f.lockApp(ctx, connection)
	if err != nil {
		return err
	}
	defer unlock()
	app, err := f.openApp(ctx, connection)
	if err != nil {
		return err
	}
	if err := f.stopUsingApp(ctx, app.connection, strings.TrimSpace(token)); err != nil {
		return err
	}
	// If the App's row outlived this call, its next check would put it to use again.
	ctx = context.WithoutCancel(ctx)
	defer f.apps.Delete(connection)
	return f.db.Write(ctx, func(tx *db.Tx) error { return deleteApp(ctx, tx, app) })
}

func (f *Forges) stopUsingApp(ctx context.Context, connection model.Connection, token string) error {
	if token != "" {
		if err := f.tryToken(ctx, connection, token); err != nil {
			return model.Invalid("token", "the App was not removed: %v", err)
		}
		return f.db.Write(ctx, func(tx *db.Tx) error { return f.storeToken(ctx, tx, connection, token) })
	}
	if !connection.HasApp {
		return nil
	}
	connection.HasApp = false // or the removal is refused
	return f.RemoveForgeToken(ctx, connection)
}

func deleteApp(ctx context.Context, tx *db.Tx, app appClient) error {
	id, name := app.connection.ID, app.connection.Name
	signIn, err := db.OrZero(tx.OAuthApp(ctx, id))
	if err != nil {
		return fmt.Errorf("read the OAuth application of %s: %w", name, err)
	}
	if signIn.ClientID == app.row.ClientID {
		if err := tx.DeleteOAuthApp(ctx, id); err != nil {
			return fmt.Errorf("turn off sign-in through the GitHub App of %s: %w", name, err)
		}
	}
	if app.connection.HasApp {
		if err := tx.ForgetForgeHooks(ctx, id); err != nil {
			return fmt.Errorf("forget the webhook of the GitHub App of %s: %w", name, err)
		}
	}
	if err := tx.DeleteNotices(ctx, appHookTopic(id)); err != nil {
		return fmt.Errorf("delete the notice about the GitHub App of %s: %w", name, err)
	}
	return model.Wrap(tx.DeleteGitHubApp(ctx, id), "delete the GitHub App of %s", name)
}
