package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"belfry/app/chat"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

const maxWebhookURL = 2048

// address is where a webhook goes, and in which format. Its parts are checked and stored together.
type address struct {
	model.ChatAddress
	format model.Format

	isNewPlace   bool // its URL or its room is not the one that was stored
	isNewServer  bool
	isPathSecret bool
}

// serviceOf is nil for a format that is no chat's.
func serviceOf(format model.Format) *chat.Service { return chat.Of(model.ChatKind(format)) }

// storedAddress is empty for a webhook that is yet to be created.
func (e *Endpoints) storedAddress(row db.Webhook) (to model.ChatAddress, err error) {
	to.Room = row.Room
	if to.URL, err = e.keys.Unseal(row.SealedURL); err == nil {
		to.Token, err = e.keys.Unseal(row.SealedToken)
	}
	return to, model.Wrap(err, "read the address of webhook %d", row.ID)
}

// newAddress is the address that the input gives a webhook, or nil if that stays as it is. shownURL, which has its credentials
// redacted, counts as no change. It may ask a name server and the chat service, so it runs before the transaction.
func (e *Endpoints) newAddress(ctx context.Context, row db.Webhook, shownURL string, in Input) (*address, error) {
	if isListener(row) || in.listenerMachine != "" {
		return listenerAddress(row, shownURL, in)
	}
	was, err := e.storedAddress(row)
	if err != nil {
		return nil, err
	}
	to := &address{ChatAddress: was, format: row.Format}
	if in.Format != nil {
		if to.format, err = input.ParseWebhookFormat(*in.Format); err != nil {
			return nil, err
		}
	}
	hasNewURL := row.ID == 0 || in.URL != nil && strings.TrimSpace(*in.URL) != shownURL
	service := serviceOf(to.format)
	if field, _ := input.ChatField(service, "url"); field.IsOptional && to.format != row.Format && !hasNewURL {
		// The URL that is left from the other format is not this service's server, and must not get its token.
		in.URL, hasNewURL = nil, true
	}
	if hasNewURL {
		to.URL = strings.TrimSpace(*cmp.Or(in.URL, new("")))
	}
	// A token is for one server. Whoever may change the URL must not be able to have it sent to their own.
	if to.isNewServer = !send.IsSameServer(to.URL, was.URL); to.isNewServer || to.format != row.Format {
		to.Token = ""
	}
	if to.format != row.Format {
		to.Room = ""
	}
	if _, hasToken := input.ChatField(service, "token"); hasToken && in.Token != nil {
		to.Token = strings.TrimSpace(*in.Token)
	}
	if _, hasRoom := input.ChatField(service, "room"); hasRoom && in.Room != nil {
		to.Room = strings.TrimSpace(string(*in.Room))
	}
	if !hasNewURL && to.format == row.Format && to.ChatAddress == was {
		return nil, nil
	}
	if err := e.checkAddress(ctx, to, hasNewURL, *cmp.Or(in.Insecure, &row.IsInsecure)); err != nil {
		return nil, err
	}
	to.isNewPlace = hasNewURL || to.format == row.Format && to.Room != was.Room
	// The path stays hidden even if the format changes later.
	to.isPathSecret = hasSecretPath(service) || !hasNewURL && row.IsPathSecret
	return to, nil
}

// hasSecretPath tells whether the URL alone may be enough to post to a service.
func hasSecretPath(service *chat.Service) bool {
	if service == nil {
		return false
	}
	token, hasToken := input.ChatField(service, "token")
	return !hasToken || token.IsOptional
}

func checkURLLength(url string) error {
	if len(url) > maxWebhookURL {
		return model.Invalid("url", "has %d characters; the limit is %d", len(url), maxWebhookURL)
	}
	return nil
}

// checkAddress also puts the address in the form in which it is stored.
func (e *Endpoints) checkAddress(ctx context.Context, to *address, hasNewURL, insecure bool) (err error) {
	if err := checkURLLength(to.URL); err != nil {
		return err
	}
	if hasNewURL && strings.Contains(to.URL, send.Redacted) {
		return model.Invalid("url", "still has %s in place of a credential; give the whole URL again", send.Redacted)
	}
	service := serviceOf(to.format)
	switch {
	case service != nil && !to.format.IsImitated(): // another receiver may need its URL as typed, such as with a slash at the end
		to.ChatAddress, err = service.Check(to.ChatAddress)
	case to.URL == "":
		err = model.Invalid("url", "is required")
	}
	if err != nil {
		return err
	}
	target, err := e.guard.CheckField(ctx, to.URL)
	if err != nil {
		return err
	}
	if to.URL = target.String(); service != nil {
		to.ChatAddress, err = service.Complete(to.ChatAddress, e.sender.Caller(ctx, insecure, e.db.Now))
	}
	return err
}

// setAddress seals the URL anew even if it is the same, which marks the attempts in flight as stale.
func (e *Endpoints) setAddress(row *db.Webhook, to address) {
	row.Format, row.SealedURL, row.IsPathSecret, row.Room, row.SealedToken = to.format, e.keys.Seal(to.URL), to.isPathSecret, to.Room, e.keys.Seal(to.Token)
	row.BurstFreeAt, row.HoldEndsAt = 0, 0
}

func (e *Endpoints) webhookURL(row db.Webhook) (*url.URL, error) {
	raw, err := e.keys.Unseal(row.SealedURL)
	if err != nil {
		return nil, fmt.Errorf("read the URL of webhook %d: %w", row.ID, err)
	}
	target, err := url.Parse(raw)
	if err != nil {
		// Only the cause is kept: the error itself quotes the URL, which may hold credentials.
		return nil, fmt.Errorf("parse the URL of webhook %d: %w", row.ID, errors.Unwrap(err))
	}
	return target, nil
}
