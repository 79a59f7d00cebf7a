package router

import (
	"belfry/app/input"
	"belfry/app/model"
)

// WebhookLogView is the filter and the page of a delivery log that the address names.
func (r *Request) WebhookLogView() (model.WebhookLogFilter, model.Paging, error) {
	filter, err := input.ParseWebhookLogFilter(r.QueryParam("status"), r.QueryParam("event"))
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
