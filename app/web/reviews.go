package web

import (
	"net/http"

	"belfry/views"
)

func (s inboxPages) reviewsRoutes(r routes) {
	r.pages.GET("/reviews", s.showReviews)
}

func (s inboxPages) showReviews(r *request) error {
	reviews, err := s.inboxes.Desk(r.Ctx, r.User())
	if err != nil {
		return err
	}
	away, err := s.notifier.AwayUntil(r.Ctx, r.Actor.ID)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.Reviews(r.chrome("Reviews", "reviews"), reviews, away))
}
