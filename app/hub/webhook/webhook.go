// Package webhook sends events to other systems, and relays the forges' own webhooks to them.
// It holds the webhooks' settings,
// their queue, the delivery log, and the breaker that spares an endpoint that is down.
package webhook

import (
	"log/slog"
	"net"
	"sync"

	"golang.org/x/sync/semaphore"

	"belfry/app/config"
	"belfry/app/hub/access"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// Endpoints manages the outbound webhooks and their deliveries.
type Endpoints struct {
	db       *db.DB
	cfg      config.Config
	log      *slog.Logger
	keys     access.Keys
	notifier *notify.Notifier
	guard    *send.Guard
	sender   *send.Webhooks

	// Listeners and the log's readers have shares of their own, so that one on a slow line holds up no other webhook.
	largeBodies, listenerBodies, logBodies *semaphore.Weighted

	polls            polls
	startingListener sync.Mutex
}

// New makes the service. The resolver looks up the hosts of endpoints; nil means the system's.
func New(database *db.DB, cfg config.Config, log *slog.Logger, keys access.Keys, notifier *notify.Notifier, resolver *net.Resolver) (*Endpoints, error) {
	guard, err := newGuard(cfg, resolver)
	if err != nil {
		return nil, err
	}
	e := &Endpoints{
		db: database, cfg: cfg, log: log, keys: keys, notifier: notifier,
		guard: guard, sender: send.NewWebhooks(guard, cfg.WebhookTimeout),
		largeBodies: semaphore.NewWeighted(largeBodies), listenerBodies: semaphore.NewWeighted(largeBodies), logBodies: semaphore.NewWeighted(largeBodies),
		polls: polls{open: map[model.WebhookID]*poll{}},
	}
	database.OnSchedule(e.polls.scheduled)
	return e, nil
}

// CheckSettings refuses the values that New would refuse.
func CheckSettings(cfg config.Config) error {
	_, err := newGuard(cfg, nil)
	return err
}

func newGuard(cfg config.Config, resolver *net.Resolver) (*send.Guard, error) {
	return send.GuardOfSetting("WEBHOOK_ALLOWED_HOSTS", cfg.WebhookAllowedHosts, resolver)
}

// Close closes the connections that are kept open to endpoints.
func (e *Endpoints) Close() { e.sender.Close() }
