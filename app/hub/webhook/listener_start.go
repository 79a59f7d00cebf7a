package webhook

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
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
	if err := checkURLLength(to.String()); err != nil {
		return Input{}, err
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
