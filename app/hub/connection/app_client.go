package connection

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/github"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// appClient is a stored App, with the means to act as it.
type appClient struct {
	*github.App
	connection model.Connection
	row        db.GithubApp
}

// cachedApp keeps an App's token from one sync to the next.
type cachedApp struct {
	app       *github.App
	sealedKey []byte
}

var errNoApp = model.NotFound("GitHub App")

func (f *Forges) openApp(ctx context.Context, connection model.ConnectionID) (appClient, error) {
	row, err := appOf(ctx, f.db.Queries, connection)
	if err != nil {
		return appClient{}, err
	}
	owner, err := f.db.ConnectionByID(ctx, connection)
	if row.ForgeID == 0 || db.Missing(err) {
		return appClient{}, errNoApp
	}
	if err != nil {
		return appClient{}, fmt.Errorf("read connection %d: %w", connection, err)
	}
	client := appClient{connection: owner.Model(), row: row}
	if stored, ok := f.apps.Load(connection); ok && bytes.Equal(stored.(cachedApp).sealedKey, row.PrivateKey) {
		client.App = stored.(cachedApp).app
		return client, nil
	}
	key, err := f.keys.Unseal(row.PrivateKey)
	if err != nil {
		return client, err
	}
	if client.App, err = f.newApp(owner.URL, github.AppKey{ID: row.ForgeID, OrgID: row.OrgForgeID, PEM: key}); err != nil {
		return client, fmt.Errorf("the key of the GitHub App of %s %w", owner.Name, err)
	}
	f.apps.Store(connection, cachedApp{app: client.App, sealedKey: row.PrivateKey})
	return client, nil
}

func (f *Forges) newApp(url string, key github.AppKey) (*github.App, error) {
	return github.NewApp(url, key, func() time.Time { return f.db.Now().UTC() })
}

// appAPI reads GitHub as an App's installation. It replaces the calls that only a person's token can make.
type appAPI struct {
	*github.API
	forges     *Forges
	connection model.ConnectionID
}

// newAppAPI reads nothing yet, so it may be called in a transaction.
func (f *Forges) newAppAPI(connection model.Connection) forge.API {
	api := &appAPI{forges: f, connection: connection.ID}
	api.API = github.NewRenewingAPI(connection.URL, func(ctx context.Context) (string, error) {
		app, err := api.open(ctx)
		if err != nil {
			return "", err
		}
		return app.Token(ctx)
	})
	return api
}

// open is openApp with the errors that forge.API promises.
func (a *appAPI) open(ctx context.Context) (appClient, error) {
	app, err := a.forges.openApp(ctx, a.connection)
	if err != nil {
		return app, &rest.Error{Fault: rest.Unreachable, Detail: "Belfry cannot read its GitHub App", Cause: err}
	}
	return app, nil
}

func (a *appAPI) installation(ctx context.Context) (github.Installation, error) {
	app, err := a.open(ctx)
	if err != nil {
		return github.Installation{}, err
	}
	installed, err := app.Installation(ctx)
	if err != nil {
		return installed, err
	}
	return installed, installed.Usable()
}

// Token implements forge.API.
func (a *appAPI) Token(ctx context.Context) (forge.Token, error) {
	installed, err := a.installation(ctx)
	return installed.Token, err
}

// OwnOrgs implements forge.API.
func (a *appAPI) OwnOrgs(ctx context.Context) ([]string, error) {
	installed, err := a.installation(ctx)
	if err != nil {
		return nil, err
	}
	return []string{installed.Org}, nil
}

// Hook implements forge.API. An App cannot see an organization's webhooks, and CheckAppIfDue watches its own.
func (a *appAPI) Hook(context.Context, string, string, model.Time) (forge.Hook, error) {
	return forge.Hook{}, rest.Refuse(rest.Inapplicable, "GitHub App", "it has a webhook of its own")
}

// CreateHook implements forge.API. It mends the App's webhook, which has a secret of its own.
func (a *appAPI) CreateHook(ctx context.Context, org, _, _ string, _ ...model.EventKind) error {
	app, err := a.open(ctx)
	if err != nil {
		return err
	}
	if !strings.EqualFold(org, app.row.OrgName) {
		return rest.Refuse(rest.Inapplicable, "GitHub App", "it serves only "+app.row.OrgName)
	}
	return a.forges.MendAppHook(ctx, a.connection)
}
