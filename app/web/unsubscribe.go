package web

import (
	"net/http"

	"belfry/views"
)

func (s settingsPages) unsubscribeRoutes(r routes) {
	// GET only shows a button and changes nothing, because mail scanners open links.
	// POST is also the one-click target of RFC 8058.
	r.external.GET("/unsubscribe/:token", func(r *request) error { return s.showUnsubscribe(r, false) })
	r.external.POST("/unsubscribe/:token", s.unsubscribeByLink)
}

func (s settingsPages) unsubscribeByLink(r *request) error {
	undo := r.Request().PostFormValue("undo") == "true"
	if err := s.notifier.UseUnsubscribeLink(r.Ctx, r.Param("token"), undo); err != nil {
		return err
	}
	return s.showUnsubscribe(r, undo)
}

func (s settingsPages) showUnsubscribe(r *request, wasUndone bool) error {
	link, err := s.notifier.ReadUnsubscribeLink(r.Ctx, r.Param("token"))
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.Unsubscribe(r.chrome("Unsubscribe", ""), views.UnsubscribePage{
		Path: r.Request().URL.Path, Thread: link.Thread, IsUnsubscribed: link.IsUnsubscribed, WasUndone: wasUndone,
	}))
}
