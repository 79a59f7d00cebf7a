package connection

import (
	"context"
	"fmt"

	"belfry/app/forge/rest"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

func appHookTopic(connection model.ConnectionID) string {
	return fmt.Sprintf("app %d hook", connection)
}

// storeAppHookFault raises the notice about an App's webhook, or clears it if there is no fault.
func (f *Forges) storeAppHookFault(ctx context.Context, app appClient, fault string) error {
	topic := appHookTopic(app.connection.ID)
	return f.writeApp(ctx, app.row, func(tx *db.Tx, row *db.GithubApp) error {
		if row.MendedAt != app.row.MendedAt { // The fault was read before that.
			return nil
		}
		if row.HookFault = input.OneLine(fault); fault == "" {
			return model.Wrap(tx.DeleteNotices(ctx, topic), "clear the notice %q", topic)
		}
		return f.notifier.RaiseNotice(ctx, tx, model.Notice{
			Topic: topic, About: model.NoticeSubject{Connection: app.connection.ID}, Path: app.connection.Path(),
			Message: fmt.Sprintf("The webhook of the GitHub App of %s %s. Until it is repaired, events arrive only with each sync.", app.connection.Name, row.HookFault),
		})
	})
}

// MendAppHook gives the webhook of a connection's App the address of this Belfry, and the secret that Belfry has.
func (f *Forges) MendAppHook(ctx context.Context, connection model.ConnectionID) error {
	app, err := f.openApp(ctx, connection)
	if err != nil {
		return err
	}
	secret, err := f.keys.Unseal(app.row.WebhookSecret)
	if err != nil {
		return err
	}
	switch err := app.SetHook(ctx, f.cfg.BaseURL+app.connection.HookPath(), secret); {
	case rest.Is(err, rest.Missing):
		return model.Invalid("app", "the webhook is switched off, and only GitHub’s page can switch it on: tick Active in the App’s settings")
	case err != nil:
		return model.Invalid("app", "the webhook was not changed: %v", err)
	}
	return f.writeApp(ctx, app.row, func(tx *db.Tx, row *db.GithubApp) error {
		row.HookFault, row.MendedAt, row.CheckAt = "", tx.Now, tx.Now
		return nil
	})
}
