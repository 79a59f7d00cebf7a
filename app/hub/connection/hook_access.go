package connection

import (
	"context"

	"belfry/app/forge"
	"belfry/app/model"
)

// hookAccess is what it takes to change a forge's webhooks to Belfry.
type hookAccess struct {
	connection  model.Connection
	api         forge.API
	url, secret string
}

// openHooks blames field if the connection has no token.
func (f *Forges) openHooks(ctx context.Context, connection model.Connection, field string) (access hookAccess, err error) {
	row, err := connectionNamed(ctx, f.db.Queries, connection.Name)
	if err != nil {
		return access, err
	}
	access = hookAccess{connection: connection, url: f.cfg.BaseURL + connection.HookPath()}
	if access.api, err = f.forgeAPI(row, field); err != nil {
		return access, err
	}
	access.secret, err = f.keys.Unseal(row.Secret)
	return access, err
}

// lockHooks lets one caller at a time change a forge's webhooks. A change writes back the list of events
// that it has read, so it could undo another.
func (f *Forges) lockHooks(ctx context.Context, connection model.Connection) (unlock func(), err error) {
	stored, _ := f.hookLocks.LoadOrStore(connection.ID, make(lock, 1))
	return stored.(lock).take(ctx, "the webhooks of "+connection.Name)
}
