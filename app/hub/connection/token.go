package connection

import (
	"context"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// forgeAPI reads a connection's forge with its token. Field is where a page shows that there is none.
func (f *Forges) forgeAPI(row db.Connection, field string) (forge.API, error) {
	token, err := f.keys.Unseal(row.Token)
	if err == nil && token == "" {
		err = model.Invalid(field, "needs an API token, and the connection has none")
	}
	return forgeKinds[row.Kind].newAPI(row.URL, token), err
}

// SetForgeToken gives a connection a token that its forge has just accepted, and starts a sync.
func (f *Forges) SetForgeToken(ctx context.Context, connection model.Connection, token string) error {
	if token = strings.TrimSpace(token); token == "" {
		return model.Invalid("token", "is required")
	}
	if _, err := forgeKinds[connection.Kind].newAPI(connection.URL, token).Token(ctx); err != nil && !rest.Is(err, rest.RateLimited) {
		return model.Invalid("token", "was not saved: %v", err)
	}
	return f.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.SetForgeToken(ctx, f.keys.Seal(token), connection.ID); err != nil {
			return err
		}
		return restartSync(ctx, tx, connection.ID)
	})
}

// RemoveForgeToken returns a connection to the rules that hold without a
// token. The lists that it read go too, since nothing would keep them true.
func (f *Forges) RemoveForgeToken(ctx context.Context, connection model.Connection) error {
	unlock, err := f.lockSync(ctx, connection.ID)
	if err != nil {
		return err
	}
	defer unlock()
	return f.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.SetForgeToken(ctx, nil, connection.ID); err != nil {
			return err
		}
		if err := forgetSurveys(ctx, tx, connection); err != nil {
			return err
		}
		waiting, err := tx.DeferredChanges(ctx, connection.ID)
		if err != nil {
			return err
		}
		for _, row := range waiting {
			if err := f.release(ctx, tx, connection, row); err != nil {
				return err
			}
		}
		return tx.DeleteSync(ctx, connection.ID)
	})
}

func forgetSurveys(ctx context.Context, tx *db.Tx, connection model.Connection) error {
	for _, forget := range []func(context.Context, model.ConnectionID) error{
		tx.ForgetSyncedRepos, tx.ForgetGrants, tx.ForgetForgeWatches, tx.ForgetOrgAdmins, tx.ForgetTeamMembers, tx.ForgetForgeHooks,
	} {
		if err := forget(ctx, connection.ID); err != nil {
			return err
		}
	}
	return tx.DeleteSyncNotices(ctx, syncTopic(connection, "%"))
}

// ForgeSetup is how a connection stands with its forge's API and sign-in.
func (f *Forges) ForgeSetup(ctx context.Context, connection model.ConnectionID) (setup model.ForgeSetup, err error) {
	if setup.Sync, err = f.SyncState(ctx, connection); err != nil {
		return setup, err
	}
	if setup.Orgs, err = f.forgeOrgs(ctx, connection); err != nil {
		return setup, err
	}
	app, err := db.OrZero(f.db.OAuthApp(ctx, connection))
	setup.ClientID = app.ClientID
	return setup, err
}

// CheckForgeToken shows a connection's token to its forge, and returns when it expires, if ever.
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
	return token.ExpiresAt, err
}
