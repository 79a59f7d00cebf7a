package api

import (
	"net/http"

	"belfry/app/model"
)

func (h inboxHandlers) subscriptionRoutes(r routes) {
	group := r.callers.Under("/user/notifications/threads/:id/subscription")
	group.GET("", h.getSubscription)
	group.PUT("", func(r *request) error {
		return r.done(h.inboxes.Subscribe(r.Ctx, r.User(), model.ThreadID(r.ID("id"))))
	})
	group.DELETE("", func(r *request) error {
		return r.done(h.inboxes.Unsubscribe(r.Ctx, r.User(), model.ThreadID(r.ID("id"))))
	})
}

func (h inboxHandlers) getSubscription(r *request) error {
	thread, err := h.access.ThreadByID(r.Ctx, r.User(), model.ThreadID(r.ID("id")))
	if err != nil {
		return err
	}
	subscription, err := h.inboxes.Subscription(r.Ctx, r.User(), thread)
	if err != nil {
		return err
	}
	out := struct {
		Subscribed   bool    `json:"subscribed"`
		Unsubscribed bool    `json:"unsubscribed"`
		Reason       *string `json:"reason"`
	}{Subscribed: subscription.Active(), Unsubscribed: subscription.IsUnsubscribed}
	if subscription.Reasons != 0 {
		out.Reason = new(subscription.Reasons.Strongest().String())
	}
	return r.JSON(http.StatusOK, out)
}
