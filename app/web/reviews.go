package web

import (
	"net/http"

	"belfry/views"
)

func (s inboxPages) deskRoutes(r routes) {
	r.pages.GET("/reviews", s.showDesk)
}

func (s inboxPages) showDesk(r *request) error {
	desk, err := s.inboxes.Desk(r.Ctx, r.User())
	if err != nil {
		return err
	}
	away, err := s.notifier.AwayUntil(r.Ctx, r.Actor.ID)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.Desk(r.chrome("Reviews", "reviews"), desk, away))
}
