package webhook

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// A listener is a webhook whose deliveries Belfry does not send. `belfry listen` fetches each one,
// forwards it, and reports the answer. Its URL has not passed the guard, and so it can never change into any other webhook.

const (
	// seenEvery spares the writer: most polls change nothing.
	seenEvery = 45 * time.Second
	// A listener that has not been seen for this long is not connected.
	absentAfter = 2 * time.Minute

	listenerPruneBatch = 10
)

// ListenerInput is what `belfry listen` was asked for.
type ListenerInput struct {
	Owner   string        `json:"owner"`
	Machine string        `json:"machine"`
	URL     string        `json:"url"`
	Forge   bool          `json:"forge"`
	Events  []string      `json:"events"`
	Filter  string        `json:"filter"`
	Secret  string        `json:"secret"`
	Headers input.Headers `json:"headers"`
	Ordered bool          `json:"ordered"`
	Fresh   bool          `json:"fresh"`
}

// StartedListener is a listener, with what its command needs.
type StartedListener struct {
	model.Webhook
	Run, Secret string
	IsResumed   bool
	WasOff      bool // until it was resumed, so it has missed events
}

// StartListener resumes the listener that someone has for the same owner, machine, URL and format, or else makes one.
// Any command that was fetching its deliveries is refused from then on.
func (e *Endpoints) StartListener(ctx context.Context, user model.User, in ListenerInput) (started StartedListener, err error) {
	settings, err := in.settings()
	if err != nil {
		return started, err
	}
	owner, err := e.listenerOwner(ctx, user, in.Owner, in.Forge)
	if err != nil {
		return started, err
	}
	// Two copies that start together must find one listener.
	e.startingListener.Lock()
	defer e.startingListener.Unlock()
	earlier, err := e.earlierListener(ctx, user, owner, settings)
	if err != nil {
		return started, err
	}
	wantsSecret := strings.TrimSpace(in.Secret) == ""
	if started.IsResumed = earlier.ID != 0 && !in.Fresh; started.IsResumed {
		// The answer holds the secret. One that a person chose may be in use elsewhere, and is never read back.
		if wantsSecret && !bytes.Equal(earlier.ListenerSecret, earlier.SealedSecret) {
			settings.Secret = send.NewSecret()
		}
		settings.URL, started.WasOff = nil, !earlier.IsActive
		started.Webhook, err = e.UpdateWebhook(ctx, user, earlier.ID, settings)
	} else {
		settings.replaces = earlier.ID
		started.Webhook, _, err = e.CreateWebhook(ctx, user, owner.Slug(), settings)
	}
	if err != nil {
		return started, err
	}
	started.Run = rand.Text()
	err = e.withWebhook(ctx, user, started.ID, func(tx *db.Tx, row db.Webhook) error {
		if started.Secret, err = e.keys.Unseal(row.SealedSecret); err != nil {
			return fmt.Errorf("read the secret of webhook %d: %w", row.ID, err)
		}
		if row.ListenerRun = started.Run; wantsSecret {
			row.ListenerSecret = row.SealedSecret
		}
		if err := forgetFailures(ctx, tx, &row); err != nil {
			return err
		}
		if err := markSeen(ctx, tx, &row); err != nil {
			return err
		}
		started.Webhook, err = e.webhookOf(row, started.Owner)
		return err
	})
	return started, err
}

// settings names every field, so that a flag that is left out this time is not kept from the last.
func (in ListenerInput) settings() (Input, error) {
	machine, err := input.ParseMachine("machine", in.Machine)
	if err != nil {
		return Input{}, err
	}
	to, err := input.ParseListenerURL("url", in.URL)
	if err != nil {
		return Input{}, err
	}
	if size := len(to.String()); size > maxWebhookURL {
		return Input{}, model.Invalid("url", "has %d characters; the limit is %d", size, maxWebhookURL)
	}
	format := model.FormatJSON
	if in.Forge {
		format = model.FormatForge
	}
	if len(in.Events) == 0 {
		in.Events = []string{string(model.AllEvents)}
	}
	return Input{
		URL: new(to.String()), Format: new(string(format)), Events: &in.Events, Filter: &in.Filter, Secret: in.Secret,
		Headers: &in.Headers, Ordered: &in.Ordered, Active: new(true), listenerMachine: machine,
	}, nil
}

// earlierListener finds the listener to resume. If there is none, it checks that there is room for another.
func (e *Endpoints) earlierListener(ctx context.Context, user model.User, owner model.WebhookOwner, in Input) (none db.Webhook, err error) {
	rows, err := e.db.ListenersOfUser(ctx, user.ID)
	if err != nil {
		return none, fmt.Errorf("list the listeners of user %d: %w", user.ID, err)
	}
	for _, row := range rows {
		if row.ListenerMachine != in.listenerMachine || string(row.Format) != *in.Format {
			continue
		}
		to, err := e.storedAddress(row)
		if err != nil {
			return none, err
		}
		hook, err := e.LoadWebhook(ctx, e.db.Queries, row)
		if err != nil {
			return none, err
		}
		if to.URL == *in.URL && strings.EqualFold(hook.Owner.Slug(), owner.Slug()) {
			return row, nil
		}
	}
	if len(rows) >= model.MaxListeners {
		return none, model.Refuse(model.KindInvalid, "you have reached the limit of %d listeners; delete one, such as the longest unused at %s",
			model.MaxListeners, e.cfg.BaseURL+model.Webhook{ID: rows[0].ID}.Path())
	}
	return none, nil
}

// listenerAddress is newAddress for a listener. It looks up no name, and allows no change.
func listenerAddress(row db.Webhook, shownURL string, in Input) (*address, error) {
	const cannotChange = "cannot be changed on a listener; run belfry listen again with %s"
	switch {
	case row.ID == 0:
		return &address{ChatAddress: model.ChatAddress{URL: *in.URL}, format: model.Format(*in.Format), isNewPlace: true}, nil
	case in.URL != nil && strings.TrimSpace(*in.URL) != shownURL:
		return nil, model.Invalid("url", cannotChange, "another --to")
	case in.Format != nil && input.Keyword(*in.Format) != string(row.Format):
		return nil, model.Invalid("content_type", cannotChange, "or without --forge")
	case in.Insecure != nil && *in.Insecure:
		return nil, model.Invalid("insecure_ssl", cannotChange, "--insecure")
	default:
		return nil, nil
	}
}

func isListener(row db.Webhook) bool { return row.ListenerMachine != "" }

// listenerOf is nil for any other webhook.
func listenerOf(row db.Webhook, now model.Time) *model.Listener {
	if !isListener(row) {
		return nil
	}
	return &model.Listener{
		UserID: row.CreatorUserID, Machine: row.ListenerMachine, SeenAt: row.ListenerSeenAt,
		IsConnected: row.ListenerRun != "" && now.Sub(row.ListenerSeenAt) < absentAfter,
	}
}

func markSeen(ctx context.Context, tx *db.Tx, row *db.Webhook) error {
	row.ListenerSeenAt = tx.Now
	err := tx.SetListener(ctx, db.SetListenerParams{
		ID: row.ID, ListenerMachine: row.ListenerMachine, ListenerRun: row.ListenerRun, ListenerSeenAt: row.ListenerSeenAt, ListenerSecret: row.ListenerSecret,
	})
	return model.Wrap(err, "mark listener %d as seen", row.ID)
}

// forgetFailures is for a listener that comes back. The time that it was away must not
// count towards giving up on a delivery, or towards switching it off.
func forgetFailures(ctx context.Context, tx *db.Tx, row *db.Webhook) error {
	if !row.IsActive {
		return nil
	}
	if err := resetHealth(ctx, tx, row); err != nil {
		return err
	}
	if err := tx.RestartWebhookRetries(ctx, row.ID); err != nil {
		return fmt.Errorf("restart the retries of listener %d: %w", row.ID, err)
	}
	if err := tx.SaveWebhook(ctx, *row); err != nil {
		return fmt.Errorf("save the health of listener %d: %w", row.ID, err)
	}
	return wakeWebhook(tx, row.ID)
}

// StopListener records that a command has ended. The listener stays, and its deliveries wait.
func (e *Endpoints) StopListener(ctx context.Context, user model.User, id model.WebhookID, run string) error {
	return e.db.Write(ctx, func(tx *db.Tx) error {
		row, err := runningListener(ctx, tx.Queries, user, id, run)
		if err != nil {
			return err
		}
		row.ListenerRun = ""
		if err := markSeen(ctx, tx, &row); err != nil {
			return err
		}
		return wakeWebhook(tx, id)
	})
}

// ownListener finds a listener for its creator, while they administer its owner.
func ownListener(ctx context.Context, q *db.Queries, user model.User, id model.WebhookID) (db.Webhook, error) {
	row, err := db.OrZero(q.WebhookByID(ctx, id))
	if err != nil {
		return row, fmt.Errorf("read webhook %d: %w", id, err)
	}
	if !isListener(row) || row.CreatorUserID != user.ID {
		return row, model.Refuse(model.KindNotFound, "listener not found: it was deleted, or went unused for %d days", model.ListenerLife/(24*time.Hour))
	}
	if _, err = webhookFor(ctx, q, user, id); model.KindOf(err) == model.KindNotFound {
		return row, model.Refuse(model.KindNotFound, "you no longer administer what this listener is for")
	}
	return row, err
}

// runningListener is ownListener for the command that started it last.
func runningListener(ctx context.Context, q *db.Queries, user model.User, id model.WebhookID, run string) (db.Webhook, error) {
	row, err := ownListener(ctx, q, user, id)
	switch {
	case err != nil:
		return row, err
	case run == "":
		return row, model.Invalid("run", "is required")
	case run != row.ListenerRun:
		return row, model.Refuse(model.KindConflict, "another belfry listen has taken over this listener")
	default:
		return row, nil
	}
}

// PruneListeners deletes one batch of the listeners that have long been unused.
func (e *Endpoints) PruneListeners(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, e.db, func(tx *db.Tx) (bool, error) {
		ids, err := tx.UnusedListeners(ctx, tx.Now.Add(-model.ListenerLife), listenerPruneBatch)
		if err != nil {
			return false, fmt.Errorf("list the unused listeners: %w", err)
		}
		return len(ids) == listenerPruneBatch, db.WriteEach(tx, ids, func(tx *db.Tx, id model.WebhookID) error { return deleteWebhook(ctx, tx, id) })
	})
}
