package webhook

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

const maxWebhookURL = 2048

// Input is a webhook's settings as someone gave them. A nil field or an empty
// secret leaves that setting unchanged.
type Input struct {
	URL      *string   `json:"url"`
	Secret   string    `json:"secret"`
	Events   *[]string `json:"events"`
	Filter   *string   `json:"filter"`
	Format   *string   `json:"content_type"`
	Active   *bool     `json:"active"`
	Insecure *bool     `json:"insecure_ssl"`
}

// checkWebhookURL may ask a name server, so it runs before the transaction.
func (e *Endpoints) checkWebhookURL(ctx context.Context, raw string) (*url.URL, error) {
	switch {
	case strings.TrimSpace(raw) == "":
		return nil, model.Invalid("url", "is required")
	case len(raw) > maxWebhookURL:
		return nil, model.Invalid("url", "has %d characters; the limit is %d", len(raw), maxWebhookURL)
	case strings.Contains(raw, send.Redacted):
		return nil, model.Invalid("url", "still has %s in place of a credential; give the whole URL again", send.Redacted)
	}
	target, err := e.guard.Check(ctx, raw)
	if _, blocked := errors.AsType[*send.BlockedError](err); blocked {
		return nil, model.Invalid("url", "is blocked by policy: %v", err)
	}
	if err != nil {
		return nil, model.Invalid("url", "%v", err)
	}
	return target, nil
}

// applyWebhookInput writes the input, except for its secret, into row. target is its checked URL, if it has a new one.
func (e *Endpoints) applyWebhookInput(row *db.Webhook, in Input, target *url.URL) (err error) {
	if target != nil {
		row.SealedURL, row.IsPathSecret = e.keys.Seal(target.String()), false
	}
	if in.Format != nil {
		if row.Format, err = parseFormat(*in.Format); err != nil {
			return err
		}
	}
	// A chat service's URL has a token in its path. The path stays hidden even if the format changes later.
	row.IsPathSecret = row.IsPathSecret || row.Format.IsChat()
	if in.Events != nil {
		events, err := input.ParseWebhookEvents("events", *in.Events)
		if err != nil {
			return err
		}
		row.Events = joinEvents(events)
	}
	if in.Filter != nil {
		if row.Filter, err = parseFilter(*in.Filter); err != nil {
			return err
		}
	}
	if in.Active != nil {
		row.IsActive = *in.Active
	}
	if in.Insecure != nil {
		row.IsInsecure = *in.Insecure
	}
	return nil
}

func parseFormat(text string) (model.Format, error) {
	switch input.Keyword(text) {
	case "", "application/json":
		return model.FormatJSON, nil
	case "application/x-www-form-urlencoded":
		return model.FormatForm, nil
	case "mattermost":
		return model.FormatSlack, nil
	}
	return input.Choose("content_type", text, model.AllFormats...)
}
