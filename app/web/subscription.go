package web

import (
	"net/http"

	"belfry/app/model"
	"belfry/views"
)

func (s *Server) subscriptionRoutes(r routes) {
	// GET only asks, because mail scanners open links. POST is also the one-click target of RFC 8058.
	r.foreign.GET("/unsubscribe/:token", func(r *request) error { return s.unsubscribePage(r, false) })
	r.foreign.POST("/unsubscribe/:token", s.unsubscribeByLink)

	r.pages.POST("/threads/:id/subscribe", func(r *request) error {
		return s.subscriptionChanged(r, "Subscribed to the thread.", s.hub.Subscribe(r.ctx, r.user(), model.ThreadID(r.id("id"))))
	})
	r.pages.POST("/threads/:id/unsubscribe", func(r *request) error {
		return s.subscriptionChanged(r, "Unsubscribed from the thread.", s.hub.Unsubscribe(r.ctx, r.user(), model.ThreadID(r.id("id"))))
	})

	api := r.api.under("/user/notifications/threads/:id/subscription")
	api.GET("", s.apiSubscription)
	api.PUT("", func(r *request) error { return r.done(s.hub.Subscribe(r.ctx, r.user(), model.ThreadID(r.id("id")))) })
	api.DELETE("", func(r *request) error { return r.done(s.hub.Unsubscribe(r.ctx, r.user(), model.ThreadID(r.id("id")))) })
}

func (s *Server) unsubscribeByLink(r *request) error {
	undo := r.Request().PostFormValue("undo") == "true"
	if err := s.hub.UseUnsubscribeLink(r.ctx, r.param("token"), undo); err != nil {
		return err
	}
	return s.unsubscribePage(r, undo)
}

func (s *Server) unsubscribePage(r *request, wasUndone bool) error {
	link, err := s.hub.ReadUnsubscribeLink(r.ctx, r.param("token"))
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.Unsubscribe(r.chrome("Unsubscribe", ""), views.UnsubscribePage{
		Path: r.Request().URL.Path, Thread: link.Thread, IsUnsubscribed: link.IsUnsubscribed, WasUndone: wasUndone,
	}))
}

func (s *Server) subscriptionChanged(r *request, flash string, err error) error {
	if err != nil {
		return err
	}
	r.flash(flash)
	return r.back(r.referrer("/notifications"))
}

func (s *Server) apiSubscription(r *request) error {
	thread, err := s.hub.ThreadByID(r.ctx, r.user(), model.ThreadID(r.id("id")))
	if err != nil {
		return err
	}
	subscription, err := s.hub.Subscription(r.ctx, r.user(), thread)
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
