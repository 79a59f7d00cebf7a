package connection

import (
	"context"
	"fmt"
	"strings"

	"belfry/app/model"
	"belfry/db"
)

// GitHubApp describes a connection's GitHub App. Its ID is zero if there is none.
func (f *Forges) GitHubApp(ctx context.Context, connection model.ConnectionID) (model.GitHubApp, error) {
	row, err := appOf(ctx, f.db.Queries, connection)
	if err != nil || row.ForgeID == 0 {
		return model.GitHubApp{}, err
	}
	app := model.GitHubApp{
		ID: row.ForgeID, Name: row.Name, Org: row.OrgName, PagePath: row.PagePath, ClientID: row.ClientID,
		State: appState(row), HasAllRepos: row.HasAllRepos, Lacks: strings.FieldsFunc(row.Lacks, func(r rune) bool { return r == '\n' }),
		HookFault: row.HookFault, Error: row.Error, Redeliveries: row.Redeliveries,
	}
	app.Missed, err = f.db.CountMissedWebhooks(ctx, connection)
	return app, model.Wrap(err, "count the missed webhooks of connection %d", connection)
}

func appState(row db.GithubApp) model.AppState {
	switch {
	case row.InstallationID == 0:
		return model.AppNotInstalled
	case row.IsSuspended:
		return model.AppSuspended
	default:
		return model.AppInstalled
	}
}

// appOf reads a connection's App, or the zero row if it has none.
func appOf(ctx context.Context, q *db.Queries, connection model.ConnectionID) (db.GithubApp, error) {
	row, err := db.OrZero(q.GitHubAppOf(ctx, connection))
	return row, model.Wrap(err, "read the GitHub App of connection %d", connection)
}

// changeApp updates an App that was read earlier, and schedules its lane. If the App has been removed since, it does nothing.
func changeApp(ctx context.Context, tx *db.Tx, read db.GithubApp, change func(*db.GithubApp) error) error {
	row, err := appOf(ctx, tx.Queries, read.ConnectionID)
	if err != nil || row.ForgeID == 0 || row.ForgeID != read.ForgeID {
		return err
	}
	if err := change(&row); err != nil {
		return err
	}
	row.CheckAt = max(row.CheckAt, row.UnlimitedAt)
	err = tx.SaveGitHubApp(ctx, db.SaveGitHubAppParams{
		ConnectionID: row.ConnectionID, OrgName: row.OrgName, PrivateKey: row.PrivateKey,
		InstallationID: row.InstallationID, IsSuspended: row.IsSuspended, HasAllRepos: row.HasAllRepos, Lacks: row.Lacks, HookFault: row.HookFault, Error: row.Error,
		CheckAt: row.CheckAt, UnlimitedAt: row.UnlimitedAt, MendedAt: row.MendedAt, LogReadAt: row.LogReadAt, Redeliveries: row.Redeliveries,
		Triggers: row.Triggers,
	})
	if err != nil {
		return fmt.Errorf("save the GitHub App of connection %d: %w", row.ConnectionID, err)
	}
	return model.Wrap(tx.Schedule(db.AppQueue, int64(row.ConnectionID), row.CheckAt), "schedule the check of the GitHub App of connection %d", row.ConnectionID)
}
