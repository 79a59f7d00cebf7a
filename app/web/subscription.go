package web

import (
	"belfry/app/model"
)

func (s inboxPages) subscriptionRoutes(r routes) {
	r.pages.POST("/threads/:id/subscribe", func(r *request) error {
		return s.subscriptionChanged(r, "Subscribed to the thread.", s.inboxes.Subscribe(r.Ctx, r.User(), model.ThreadID(r.ID("id"))))
	})
	r.pages.POST("/threads/:id/unsubscribe", func(r *request) error {
		return s.subscriptionChanged(r, "Unsubscribed from the thread.", s.inboxes.Unsubscribe(r.Ctx, r.User(), model.ThreadID(r.ID("id"))))
	})
}

func (s inboxPages) subscriptionChanged(r *request, flash string, err error) error {
	if err != nil {
		return err
	}
	r.flash(flash)
	return r.back(r.referrer("/notifications"))
}
