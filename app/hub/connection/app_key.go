package connection

import (
	"context"
	"strings"

	"belfry/app/forge/github"
	"belfry/app/model"
	"belfry/db"
)

// SetGitHubAppKey checks another private key of a connection's App with GitHub, and stores it.
func (f *Forges) SetGitHubAppKey(ctx context.Context, connection model.Connection, key string) error {
	app, err := f.openApp(ctx, connection.ID)
	if err != nil {
		return err
	}
	key = strings.TrimSpace(key)
	trial, err := f.newApp(connection.URL, github.AppKey{ID: app.row.ForgeID, OrgID: app.row.OrgForgeID, PEM: key})
	if err != nil {
		return model.Invalid("private_key", "%v. Paste the whole .pem file, from BEGIN to END.", err)
	}
	if _, err := trial.Installation(ctx); err != nil {
		return model.Invalid("private_key", "was not saved: %v", err)
	}
	return f.writeApp(ctx, app.row, func(tx *db.Tx, row *db.GithubApp) error {
		row.PrivateKey, row.Error, row.CheckAt = f.keys.Seal(key), "", tx.Now
		return requestFullSync(ctx, tx, connection.ID)
	})
}
