package webhook

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/relay"
	"belfry/app/send"
	"belfry/db"
)

func (e *Endpoints) storedHeaders(row db.Webhook) (headers input.Headers, err error) {
	text, err := e.keys.Unseal(row.SealedHeaders)
	if err == nil && text != "" {
		err = json.Unmarshal([]byte(text), &headers)
	}
	return headers, model.Wrap(err, "read the headers of webhook %d", row.ID)
}

func (e *Endpoints) extraHeader(row db.Webhook) (http.Header, error) {
	stored, err := e.storedHeaders(row)
	header := make(http.Header, len(stored))
	for name, value := range stored {
		header.Set(name, value)
	}
	return header, err
}

// applyHeaders writes a webhook's extra headers into row, which has its new address already. Nil gives
// no new ones. A value that is given as it is shown, redacted, stays as it is.
func (e *Endpoints) applyHeaders(row *db.Webhook, given *input.Headers, forge *relay.Forge, isNewServer bool) error {
	stored, err := e.storedHeaders(*row)
	if err != nil {
		return err
	}
	headers := maps.Clone(stored)
	if given != nil {
		if headers, err = input.ParseHeaders("headers", *given); err != nil {
			return err
		}
	}
	for _, name := range headers.Names() {
		if err := e.checkHeaderIsFree(*row, name, forge); err != nil {
			return err
		}
		switch {
		case given != nil && headers[name] != send.Redacted:
		case stored[name] == "":
			return model.Invalid("headers", "%s has %s in place of its value; give the value", name, send.Redacted)
		case isNewServer: // Whoever may change the URL must not be able to have them sent to their own server.
			return model.Invalid("headers", "the value of %s was given for another server; give it again, or remove the header", name)
		default:
			headers[name] = stored[name]
		}
	}
	if headers, err = input.ParseHeaders("headers", headers); err != nil || maps.Equal(headers, stored) {
		return err
	}
	if row.SealedHeaders = nil; len(headers) == 0 {
		return nil
	}
	text, err := json.Marshal(headers)
	if err != nil {
		return fmt.Errorf("encode the headers of webhook %d: %w", row.ID, err)
	}
	row.SealedHeaders = e.keys.SealBytes(text)
	return nil
}

// checkHeaderIsFree refuses a name that Belfry sets itself. The forge is nil unless the webhook is a relay.
func (e *Endpoints) checkHeaderIsFree(row db.Webhook, name string, forge *relay.Forge) error {
	if send.OwnsHeader(name) || forge != nil && forge.OwnsHeader(name) {
		return model.Invalid("headers", "%s is set by Belfry, and cannot be replaced", name)
	}
	if name != "Authorization" {
		return nil
	}
	target, err := e.webhookURL(row)
	if err == nil && (target.User != nil || len(row.SealedToken) > 0) {
		return model.Invalid("headers", "Authorization is already taken by the webhook's token, or by the user and password in its URL")
	}
	return err
}
