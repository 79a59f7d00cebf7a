package connection

import (
	"context"
	"errors"
	"net/http"

	"belfry/app/forge"
	"belfry/app/forge/github"
	"belfry/app/model"
	"belfry/db"
)

// verifyDelivery checks a webhook against the connection's secret, and then against that of its GitHub App.
// Both hold, so that an organization's webhook goes on working while the App takes over.
func (f *Forges) verifyDelivery(ctx context.Context, connection db.Connection, header http.Header, body []byte) (payload []byte, err error) {
	verify := func(sealed []byte) ([]byte, error) {
		secret, err := f.keys.Unseal(sealed)
		if err != nil {
			return nil, err
		}
		return forgeKinds[connection.Kind].adapter.Verify(header, body, secret)
	}
	if payload, err = verify(connection.Secret); connection.Kind != model.GitHub || !errors.Is(err, forge.ErrSignature) {
		return payload, err
	}
	app, err := appOf(ctx, f.db.Queries, connection.ID)
	if err != nil {
		return nil, err
	}
	if app.ForgeID == 0 {
		return nil, forge.ErrSignature
	}
	return verify(app.WebhookSecret)
}

// noteInstallation has the App checked and the forge synced, if a webhook says that the App's installation has changed.
func (f *Forges) noteInstallation(ctx context.Context, tx *db.Tx, connection model.Connection, delivery *forge.Delivery) error {
	if connection.Kind != model.GitHub || !github.IsInstallationEvent(*delivery) {
		return nil
	}
	app, err := appOf(ctx, tx.Queries, connection.ID)
	if err != nil || app.ForgeID == 0 {
		return err
	}
	delivery.NeedsSync = true
	// A token may not cover a repository that was added. It is kept where it must, since GitHub's ETags hold for one token only.
	if stored, ok := f.apps.Load(connection.ID); ok && !app.HasAllRepos {
		stored.(cachedApp).app.DropToken()
	}
	return requestAppCheck(ctx, tx, app)
}
