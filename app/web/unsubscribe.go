package web

import (
	"net/http"

	"belfry/views"
)

func (s settingsPages) unsubscribeRoutes(r routes) {
	// GET only asks, because mail scanners open links. POST is also the one-click target of RFC 8058.
	r.foreign.GET("/unsubscribe/:token", func(r *request) error { return s.unsubscribePage(r, false) })
	r.foreign.POST("/unsubscribe/:token", s.unsubscribeByLink)
}

func (s settingsPages) unsubscribeByLink(r *request) error {
	undo := r.Request().PostFormValue("undo") == "true"
	if err := s.notifier.UseUnsubscribeLink(r.Ctx, r.Param("token"), undo); err != nil {
		return err
	}
	return s.unsubscribePage(r, undo)
}

func (s settingsPages) unsubscribePage(r *request, wasUndone bool) error {
	link, err := s.notifier.ReadUnsubscribeLink(r.Ctx, r.Param("token"))
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.Unsubscribe(r.chrome("Unsubscribe", ""), views.UnsubscribePage{
		Path: r.Request().URL.Path, Thread: link.Thread, IsUnsubscribed: link.IsUnsubscribed, WasUndone: wasUndone,
	}))
}
