package router

import (
	"net/http"

	"belfry/app/hub/webhook"
	"belfry/app/input"
	"belfry/app/model"
)

// WebhookLogView is the filter and the page that the address names, in the delivery log of these webhooks.
func (r *Request) WebhookLogView(hooks ...model.Webhook) (model.WebhookLogFilter, model.Paging, error) {
	filter, err := input.ParseWebhookLogFilter(r.QueryParams(), hooks)
	if err != nil {
		return filter, model.Paging{}, err
	}
	paging, err := r.Paging()
	return filter, paging, err
}

// WebhookID is the webhook that :id names.
func (r *Request) WebhookID() model.WebhookID { return model.WebhookID(r.ID("id")) }

// WebhookOwnerSlug is the connection, the organization or the repository that the path names.
func (r *Request) WebhookOwnerSlug() string {
	if connection := r.Param("name"); connection != "" {
		return "@" + connection
	}
	if org := r.Param("org"); org != "" {
		return org
	}
	return r.Slug()
}

// DownloadDelivery answers with a part of the delivery that the path names. It is someone else's text, so no browser may show it.
func (r *Request) DownloadDelivery(webhooks *webhook.Endpoints, part webhook.BodyPart) error {
	hook, err := webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	return webhooks.WriteDeliveryPart(r.Ctx, hook, r.Param("delivery"), part, func(file string, content []byte) error {
		r.Response().Header().Set("Content-Disposition", `attachment; filename="`+file+`"`)
		return r.Blob(http.StatusOK, "application/octet-stream", content)
	})
}
