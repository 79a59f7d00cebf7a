package webhook

import (
	"context"

	"belfry/app/input"
	"belfry/app/model"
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

	RemovesReminder bool `json:"-"`
}

// applyWebhookInput writes the input, except for its secret, into row. to is its checked address, if it has a new one.
func (e *Endpoints) applyWebhookInput(ctx context.Context, tx *db.Tx, row *db.Webhook, in Input, to *address, user model.User) (err error) {
	if to != nil {
		e.setAddress(row, *to)
	}
	if to != nil && to.isNewPlace {
		row.CreatorUserID, row.CreatorLogin = user.ID, user.Login
	}
	if err := applyShowPrivate(row, in.ShowPrivate); err != nil {
		return err
	}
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
	return applyReminder(ctx, tx, row, in, user)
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
