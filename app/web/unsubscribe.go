package web

import (
	"net/http"

	"belfry/views"
)

func (p settingsPages) unsubscribeRoutes(r routes) {
	// GET only shows a button and changes nothing, because mail scanners open links.
	// POST is also the one-click target of RFC 8058.
	r.external.GET("/unsubscribe/:token", func(r *request) error { return p.showUnsubscribe(r, false) })
	r.external.POST("/unsubscribe/:token", p.unsubscribeByLink)
}

func (p settingsPages) unsubscribeByLink(r *request) error {
	undo := r.Request().PostFormValue("undo") == "true"
	if err := p.notifier.UseUnsubscribeLink(r.Ctx, r.Param("token"), undo); err != nil {
		return err
	}
	return p.showUnsubscribe(r, undo)
}

func (p settingsPages) showUnsubscribe(r *request, wasUndone bool) error {
	link, err := p.notifier.ReadUnsubscribeLink(r.Ctx, r.Param("token"))
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.Unsubscribe(r.chrome("Unsubscribe", views.NoSection), views.UnsubscribePage{
		Path: r.Request().URL.Path, Thread: link.Thread, IsUnsubscribed: link.IsUnsubscribed, WasUndone: wasUndone,
	}))
}
