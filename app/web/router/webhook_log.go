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
