package connection

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"belfry/app/forge/github"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// CheckGitHubApp asks GitHub how a connection's App is installed, and puts the App to use if it is. That is
// never taken from a redirect or a webhook, which only say when to ask. The App's webhook is checked next, in the background.
func (f *Forges) CheckGitHubApp(ctx context.Context, connection model.ConnectionID) error {
	app, failure := f.readInstallation(ctx, connection)
	if failure != nil && !isForgesFault(failure) {
		return failure
	}
	if err := f.db.Write(ctx, func(tx *db.Tx) error { return requestAppCheck(ctx, tx, app.row) }); err != nil {
		return err
	}
	if failure != nil {
		return model.Invalid("app", "GitHub did not say whether the App is installed: %v", failure)
	}
	return nil
}

func (f *Forges) readInstallation(ctx context.Context, connection model.ConnectionID) (appClient, error) {
	unlock, err := f.lockApp(ctx, connection)
	if err != nil {
		return appClient{}, err
	}
	defer unlock()
	app, err := f.openApp(ctx, connection)
	if err != nil {
		return app, err
	}
	installed, err := app.Installation(ctx)
	if err != nil {
		return app, err
	}
	return app, f.db.Write(ctx, func(tx *db.Tx) error {
		return changeApp(ctx, tx, app.row, func(row *db.GithubApp) error { return f.storeInstallation(ctx, tx, app.connection, row, installed) })
	})
}

func (f *Forges) storeInstallation(ctx context.Context, tx *db.Tx, connection model.Connection, row *db.GithubApp, installed github.Installation) error {
	lacks := strings.Join(installed.Lacks, "\n")
	hasChanged := row.InstallationID != installed.ID || row.IsSuspended != installed.IsSuspended || row.HasAllRepos != installed.HasAllRepos || row.Lacks != lacks
	row.InstallationID, row.IsSuspended, row.HasAllRepos, row.Lacks = installed.ID, installed.IsSuspended, installed.HasAllRepos, lacks
	row.Triggers = installed.Triggers.String()
	row.OrgName = cmp.Or(ingest.CleanText(installed.Org), row.OrgName)
	switch {
	case !connection.HasApp && installed.Usable() == nil:
		return f.useApp(ctx, tx, connection, *row)
	case connection.HasApp && hasChanged:
		// GitHub sends nothing while an App is suspended or not installed. If it is so now, the sync fails and tells the administrators.
		return requestDeepSync(ctx, tx, connection.ID)
	default:
		return nil
	}
}

// useApp lets an App take the place of a connection's token, webhook and OAuth application. All that the connection has stored stays.
func (f *Forges) useApp(ctx context.Context, tx *db.Tx, connection model.Connection, app db.GithubApp) error {
	// The rules of access ask only whether there is a token, so this text stands in for one.
	if err := tx.UseGitHubApp(ctx, f.keys.Seal("GitHub App"), connection.ID); err != nil {
		return fmt.Errorf("put the GitHub App of %s to use: %w", connection.Name, err)
	}
	if err := admitAppOrg(ctx, tx, app); err != nil {
		return err
	}
	if err := tx.ForgetForgeHooks(ctx, connection.ID); err != nil {
		return fmt.Errorf("forget the webhooks that the token of %s saw: %w", connection.Name, err)
	}
	if err := tx.DeleteSyncNotices(ctx, syncTopic(connection, "hook %")); err != nil {
		return fmt.Errorf("delete the notices about the webhooks of %s: %w", connection.Name, err)
	}
	return restartSync(ctx, tx, connection.ID)
}
