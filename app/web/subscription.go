package web

import (
	"belfry/app/model"
)

func (p inboxPages) subscriptionRoutes(r routes) {
	r.pages.POST("/threads/:id/subscribe", func(r *request) error {
		return p.subscriptionChanged(r, "Subscribed to the thread.", p.inboxes.Subscribe(r.Ctx, r.User(), model.ThreadID(r.ID("id"))))
	})
	r.pages.POST("/threads/:id/unsubscribe", func(r *request) error {
		return p.subscriptionChanged(r, "Unsubscribed from the thread.", p.inboxes.Unsubscribe(r.Ctx, r.User(), model.ThreadID(r.ID("id"))))
	})
}

func (p inboxPages) subscriptionChanged(r *request, flash string, err error) error {
	if err != nil {
		return err
	}
	r.flash(flash)
	return r.back(r.referrer("/notifications"))
}
