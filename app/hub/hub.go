// Package hub builds Belfry's services, which are in the packages below it, and holds no use
// case itself. A use case checks its input and its caller, and makes its change in one
// transaction together with the event that it causes.
package hub

import (
	"context"
	"errors"
	"log/slog"
	"net"

	"belfry/app/config"
	"belfry/app/hub/access"
	"belfry/app/hub/account"
	"belfry/app/hub/activity"
	"belfry/app/hub/bot"
	"belfry/app/hub/branch"
	"belfry/app/hub/browse"
	"belfry/app/hub/connection"
	"belfry/app/hub/conversation"
	"belfry/app/hub/inbox"
	"belfry/app/hub/ingest"
	"belfry/app/hub/live"
	"belfry/app/hub/local"
	"belfry/app/hub/notify"
	"belfry/app/hub/ops"
	"belfry/app/hub/paths"
	"belfry/app/hub/personal"
	"belfry/app/hub/webhook"
	"belfry/app/model"
	"belfry/db"
)

// Options are what a hub is made of.
type Options struct {
	DB     *db.DB
	Config config.Config
	Log    *slog.Logger
	// Resolver looks up the hosts that people name. Nil means the system's.
	Resolver *net.Resolver
	// Throwaway hashes passwords cheaply, for accounts that guard nothing.
	Throwaway bool
}

// Hub is the product, without its HTTP and its background work. It has the methods of all its
// services, so no service may be named like a method. A handler or a job takes only the
// services that it uses.
type Hub struct {
	*access.Access
	*live.Live
	*notify.Notifier
	*webhook.Endpoints
	*account.Accounts
	*bot.Bots
	*inbox.Inboxes
	*branch.Branches
	*local.Local
	*browse.Catalog
	*connection.Forges
	*personal.Tokens
	*paths.PathReader
	*conversation.Conversations
	*ops.Ops

	db *db.DB
}

// New makes a hub. It refuses a secret key other than the one the database was made with.
func New(ctx context.Context, opts Options) (*Hub, error) {
	database, cfg, log := opts.DB, opts.Config, opts.Log
	keys, err := access.OpenKeys(ctx, database, cfg)
	if err != nil {
		return nil, err
	}
	h := &Hub{db: database, Access: access.New(database)}
	h.Live = live.New(database, h.Access)
	if h.Notifier, err = notify.New(database, cfg, log, keys, opts.Resolver); err != nil {
		return nil, err
	}
	if h.Endpoints, err = webhook.New(database, cfg, log, keys, h.Notifier, opts.Resolver); err != nil {
		return nil, err
	}
	actions := activity.New(cfg, h.Live, h.Notifier)
	h.Accounts = account.New(database, cfg, h.Notifier, opts.Throwaway)
	h.Bots = bot.New(database, h.Live)
	h.Inboxes = inbox.New(database, cfg, h.Access, h.Live, h.Notifier)
	h.Branches = branch.New(database, actions)
	h.Local = local.New(database, h.Access, actions)
	h.Catalog = browse.New(database, h.Access, h.Live, h.Inboxes)
	ingester := ingest.New(actions)
	h.Forges = connection.New(database, cfg, log, keys, h.Notifier, h.Endpoints, ingester)
	h.Tokens = personal.New(database, cfg, log, keys, h.Live, h.Notifier, actions, ingester)
	h.PathReader = paths.New(database, cfg, log, keys, actions, h.Forges)
	h.Conversations = conversation.New(database, log, keys, h.Live, actions, ingester, h.Tokens, h.PathReader)
	h.Ops = ops.New(database, cfg, h.Notifier, h.Endpoints)
	return h, nil
}

// CheckSettings refuses the values that New would refuse, and needs no database.
func CheckSettings(cfg config.Config) error {
	return errors.Join(webhook.CheckSettings(cfg), notify.CheckSettings(cfg))
}

// Close closes the connections that are kept open to endpoints and push services.
func (h *Hub) Close() {
	h.Endpoints.Close()
	h.Notifier.Close()
}

// Now is the time by the one clock that Belfry reads.
func (h *Hub) Now() model.Time { return h.db.Now() }
