// Package ops tells the operator how the installation is doing.
package ops

import (
	"belfry/app/config"
	"belfry/app/hub/notify"
	"belfry/app/hub/webhook"
	"belfry/db"
)

// Ops reports health and status.
type Ops struct {
	db       *db.DB
	cfg      config.Config
	notifier *notify.Notifier
	webhooks *webhook.Endpoints
}

// New makes the service.
func New(database *db.DB, cfg config.Config, notifier *notify.Notifier, webhooks *webhook.Endpoints) *Ops {
	return &Ops{db: database, cfg: cfg, notifier: notifier, webhooks: webhooks}
}
