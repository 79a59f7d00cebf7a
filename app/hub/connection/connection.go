// Package connection is Belfry's side of each connected forge: its settings, the webhooks
// that it sends, the sync with its API, the accounts that are linked to it, and signing in
// through it. What a forge says is handed to package ingest.
package connection

import (
	"log/slog"
	"sync"

	"belfry/app/config"
	"belfry/app/hub/access"
	"belfry/app/hub/ingest"
	"belfry/app/hub/notify"
	"belfry/app/hub/webhook"
	"belfry/app/model"
	"belfry/db"
)

// Forges manages the connections to forges.
type Forges struct {
	db        *db.DB
	cfg       config.Config
	log       *slog.Logger
	keys      access.Keys
	notifier  *notify.Notifier
	webhooks  *webhook.Endpoints
	ingester  *ingest.Ingester
	startedAt model.Time
	locks     sync.Map // model.ConnectionID → *locks
	refusals  sync.Map // model.ConnectionID → model.InboundRefusal
	apps      sync.Map // model.ConnectionID → cachedApp
}

// New makes the service.
func New(database *db.DB, cfg config.Config, log *slog.Logger, keys access.Keys, notifier *notify.Notifier, webhooks *webhook.Endpoints, ingester *ingest.Ingester) *Forges {
	return &Forges{db: database, cfg: cfg, log: log, keys: keys, notifier: notifier, webhooks: webhooks, ingester: ingester, startedAt: database.Now()}
}
