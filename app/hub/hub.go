// Package hub holds Belfry's use cases. Each checks its input and its actor,
// and makes its change in one transaction together with the event it causes.
package hub

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"sync"

	"golang.org/x/crypto/bcrypt"

	"belfry/app/config"
	"belfry/app/model"
	"belfry/app/rules"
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

// Hub is the product, without its HTTP and its background work.
type Hub struct {
	db           *db.DB
	cfg          config.Config
	log          *slog.Logger
	keys         keys
	webhooks     webhookWire
	push         pushWire
	outages      outages
	present      presence
	listeners    listeners
	passwordCost int
	startedAt    model.Time
	syncLocks    sync.Map // model.ConnectionID → chan struct{}
	signIns      attempts
	refusals     sync.Map // model.ConnectionID → model.InboundRefusal
}

// New makes a hub. It refuses a secret key other than the one the database was made with.
func New(ctx context.Context, opts Options) (*Hub, error) {
	keys, err := openKeys(ctx, opts.DB, opts.Config)
	if err != nil {
		return nil, err
	}
	h := &Hub{
		db:           opts.DB,
		cfg:          opts.Config,
		log:          opts.Log,
		keys:         keys,
		passwordCost: bcrypt.DefaultCost,
		startedAt:    opts.DB.Now(),
	}
	if h.webhooks, err = newWebhookWire(opts.Config, opts.Resolver); err != nil {
		return nil, err
	}
	if h.push, err = newPushWire(opts.Config, opts.Resolver); err != nil {
		return nil, err
	}
	if opts.Throwaway {
		h.passwordCost = bcrypt.MinCost
	}
	return h, nil
}

// Close closes the connections that are kept open to receivers and push services.
func (h *Hub) Close() {
	h.webhooks.sender.Close()
	if h.push.sender != nil {
		h.push.sender.Close()
	}
}

// Now is the time by the one clock that Belfry reads.
func (h *Hub) Now() model.Time { return h.db.Now() }

// orNotFound turns a missing row into the refusal for noun.
func orNotFound(err error, noun string) error {
	if db.Missing(err) {
		return model.NotFound(noun)
	}
	return err
}

// each converts every item of a list.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func (h *Hub) backoff() rules.Backoff { return rules.Backoff(h.cfg.RetryBase) }

// orTaken is the result of a look-up that should have found nothing.
func orTaken(err error, field, name string) error {
	if err != nil {
		return err
	}
	return model.Invalid(field, "%q is already taken", name)
}

// quote is a caller's text, short enough for a message.
func quote(text string) string { return fmt.Sprintf("%.100q", text) }
