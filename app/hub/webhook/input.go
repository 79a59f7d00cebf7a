package webhook

import (
	"cmp"
	"context"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/relay"
	"belfry/db"
)

// Input is a webhook's settings as someone gave them. A nil field or an empty
// secret leaves that setting unchanged.
type Input struct {
	URL         *string         `json:"url"`
	Token       *string         `json:"token"`
	Room        *input.ChatRoom `json:"room"`
	ShowPrivate *bool           `json:"show_private"`
	Secret      string          `json:"secret"`
	Events      *[]string       `json:"events"`
	Filter      *string         `json:"filter"`
	Format      *string         `json:"content_type"`
	Headers     *input.Headers  `json:"headers"`
	Ordered     *bool           `json:"ordered"`
	Active      *bool           `json:"active"`
	Insecure    *bool           `json:"insecure_ssl"`
	Reminder    *input.Reminder `json:"reminder"`

	RemovesReminder bool            `json:"-"`
	listenerMachine string          // makes a new webhook a listener
	replaces        model.WebhookID // is deleted as the new webhook is made
}

func (in Input) isRelay() bool {
	format, _ := input.ParseWebhookFormat(*cmp.Or(in.Format, new("")))
	return format == model.FormatForge
}

// applyWebhookInput writes the input, except for its secret, into row. to is its checked address, if it has a new one.
func (e *Endpoints) applyWebhookInput(ctx context.Context, tx *db.Tx, row *db.Webhook, owner model.WebhookOwner, in Input, to *address, user model.User) (err error) {
	if to != nil && to.format != row.Format {
		// A relay's events and filter differ from those of the other formats, so the stored ones are checked again.
		in.Events, in.Filter = cmp.Or(in.Events, new(strings.Fields(row.Events))), cmp.Or(in.Filter, new(row.Filter))
	}
	if to != nil {
		e.setAddress(row, *to)
	}
	if to != nil && to.isNewPlace {
		row.CreatorUserID, row.CreatorLogin = user.ID, user.Login
	}
	if err := applyShowPrivate(row, in.ShowPrivate); err != nil {
		return err
	}
	forge, err := applyRelay(row, owner)
	if err != nil {
		return err
	}
	if err := applySelection(row, in, forge); err != nil {
		return err
	}
	if err := e.applyHeaders(row, in.Headers, forge, to != nil && to.isNewServer); err != nil {
		return err
	}
	if in.Ordered != nil {
		row.IsOrdered = *in.Ordered
	}
	if in.Active != nil {
		row.IsActive = *in.Active
	}
	if in.Insecure != nil {
		row.IsInsecure = *in.Insecure
	}
	return applyReminder(ctx, tx, row, in, user)
}

// applyRelay checks that the owner can have a webhook of row's format. For a relay it gives the kind of forge, and otherwise nil.
func applyRelay(row *db.Webhook, owner model.WebhookOwner) (*relay.Forge, error) {
	switch isRelay := row.Format == model.FormatForge; {
	case isRelay && owner.Connection.ID == 0:
		return nil, model.Invalid("content_type", "forge passes on a connected forge's own webhooks, and %s is not on one", owner.Name())
	case isRelay:
		row.ConnectionID = owner.Connection.ID
		return relay.Of(owner.Connection.Kind), nil
	case owner.IsWholeConnection():
		return nil, model.Invalid("content_type", "must be forge: only a relay can belong to a whole connection")
	case owner.Awaited != "":
		return nil, model.Invalid("content_type", "must be forge until Belfry has heard of %s", owner.Name())
	default:
		row.ConnectionID = 0
		return nil, nil
	}
}

// applySelection writes the input's events and filter into row.
func applySelection(row *db.Webhook, in Input, forge *relay.Forge) (err error) {
	parseEvents := input.ParseWebhookEvents
	if forge != nil {
		parseEvents = forge.ParseEvents
	}
	if in.Events != nil {
		events, err := parseEvents("events", *in.Events)
		if err != nil {
			return err
		}
		row.Events = events.Join()
	}
	if in.Filter != nil {
		row.Filter, err = parseFilter(*in.Filter, forge != nil)
	}
	return err
}

func applyShowPrivate(row *db.Webhook, show *bool) error {
	switch isPublic := input.IsPublicFormat(row.Format); {
	case !isPublic && show != nil && *show:
		return model.Invalid("show_private", "is only for a service on which anyone can read what is sent; a %s webhook always names private repositories", row.Format)
	case !isPublic:
		row.IsPrivateShown = false
	case show != nil:
		row.IsPrivateShown = *show
	}
	return nil
}
