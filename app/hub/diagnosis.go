package hub

import (
	"context"
	"errors"

	"belfry/app/config"
	"belfry/app/model"
)

// CheckSettings refuses the values that New would, and needs no database.
func CheckSettings(cfg config.Config) error {
	_, webhookErr := newWebhookWire(cfg, nil)
	_, pushErr := newPushWire(cfg, nil)
	return errors.Join(webhookErr, pushErr)
}

// CheckForgeToken shows a connection's token to its forge, and returns when it expires, if ever.
func (h *Hub) CheckForgeToken(ctx context.Context, connection model.Connection) (expiresAt model.Time, err error) {
	row, err := connectionNamed(ctx, h.db.Queries, connection.Name)
	if err != nil {
		return 0, err
	}
	api, err := h.forgeAPI(row, "token")
	if err != nil {
		return 0, err
	}
	token, err := api.Token(ctx)
	return token.ExpiresAt, err
}
