package api

import (
	"net/http"

	"belfry/app/model"
)

func (s inboxHandlers) subscriptionRoutes(r routes) {
	group := r.callers.Under("/user/notifications/threads/:id/subscription")
	group.GET("", s.subscription)
	group.PUT("", func(r *request) error {
		return r.done(s.inboxes.Subscribe(r.Ctx, r.User(), model.ThreadID(r.ID("id"))))
	})
	group.DELETE("", func(r *request) error {
		return r.done(s.inboxes.Unsubscribe(r.Ctx, r.User(), model.ThreadID(r.ID("id"))))
	})
}

func (s inboxHandlers) subscription(r *request) error {
	thread, err := s.access.ThreadByID(r.Ctx, r.User(), model.ThreadID(r.ID("id")))
	if err != nil {
		return err
	}
	subscription, err := s.inboxes.Subscription(r.Ctx, r.User(), thread)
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
