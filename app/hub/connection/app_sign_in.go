package connection

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belfry/app/model"
	"belfry/db"
)

// SignInThroughApp has people sign in through a connection's App, in place of any OAuth application.
func (f *Forges) SignInThroughApp(ctx context.Context, connection model.ConnectionID) error {
	return f.db.Write(ctx, func(tx *db.Tx) error {
		app, err := appOf(ctx, tx.Queries, connection)
		if err != nil {
			return err
		}
		if app.ForgeID == 0 {
			return errNoApp
		}
		return setAppSignIn(ctx, tx, app)
	})
}

func setAppSignIn(ctx context.Context, tx *db.Tx, app db.GithubApp) error {
	return model.Wrap(tx.SetOAuthApp(ctx, app.ConnectionID, app.ClientID, app.ClientSecret), "store the OAuth client of connection %d", app.ConnectionID)
}

// admitAppOrg lets the members of an App's organization sign in. An OAuth application that also
// lets in other organizations stays, since a private App is not for their members.
func admitAppOrg(ctx context.Context, tx *db.Tx, app db.GithubApp) error {
	admitted, err := tx.AdmittedOrgs(ctx, app.ConnectionID)
	if err != nil {
		return fmt.Errorf("list the admitted organizations of connection %d: %w", app.ConnectionID, err)
	}
	if err := tx.AdmitOrg(ctx, app.ConnectionID, app.OrgName, app.OrgForgeID); err != nil {
		return fmt.Errorf("admit organization %s: %w", app.OrgName, err)
	}
	existing, err := db.OrZero(tx.OAuthApp(ctx, app.ConnectionID))
	if err != nil {
		return fmt.Errorf("read the OAuth application of connection %d: %w", app.ConnectionID, err)
	}
	if existing.ClientID != "" && slices.ContainsFunc(admitted, func(org db.AdmittedOrg) bool { return !strings.EqualFold(org.Name, app.OrgName) }) {
		return nil
	}
	return setAppSignIn(ctx, tx, app)
}
