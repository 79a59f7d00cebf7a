package connection

import (
	"context"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// hookEditor is what it takes to change a forge's webhooks to Belfry.
type hookEditor struct {
	connection  model.Connection
	api         forge.API
	url, secret string
}

// openHooks blames field if the connection has no token.
func (f *Forges) openHooks(ctx context.Context, connection model.Connection, field string) (editor hookEditor, err error) {
	row, err := connectionNamed(ctx, f.db.Queries, connection.Name)
	if err != nil {
		return editor, err
	}
	editor = hookEditor{connection: connection, url: f.cfg.BaseURL + connection.HookPath()}
	if editor.api, err = f.forgeAPI(row, field); err != nil {
		return editor, err
	}
	editor.secret, err = f.keys.Unseal(row.Secret)
	return editor, err
}

// CreateForgeHook makes an organization's webhook to Belfry on its forge, replacing any that exists.
// It gets the events that the relays need too.
func (f *Forges) CreateForgeHook(ctx context.Context, connection model.Connection, name string) error {
	unlock, err := f.lockHooks(ctx, connection)
	if err != nil {
		return err
	}
	defer unlock()
	editor, err := f.openHooks(ctx, connection, "hook")
	if err != nil {
		return err
	}
	if name, err = parseForgeOrg("hook", name); err != nil {
		return err
	}
	notCreated := func(cause error) error {
		return model.Invalid("hook", "the webhook of %s was not created: %v", name, cause)
	}
	org, err := editor.api.Org(ctx, name)
	if err != nil {
		return notCreated(err)
	}
	extra, err := f.relayTriggers(ctx, connection, org.Name)
	if err != nil {
		return err
	}
	if err := editor.api.CreateHook(ctx, org.Name, editor.url, editor.secret, extra...); err != nil {
		return notCreated(err)
	}
	s := syncRun{ctx: ctx, forges: f, connection: connection}
	return f.db.Write(ctx, func(tx *db.Tx) error {
		// The sync reads which events the forge has taken.
		if err := s.storeHookOf(tx, org, forge.Hook{Exists: true}); err != nil {
			return err
		}
		return requestFullSync(ctx, tx, connection.ID)
	})
}
