package web

import (
	"net/http"

	"belfry/views"
)

func (p inboxPages) reviewsRoutes(r routes) {
	r.pages.GET("/reviews", p.showReviews)
}

func (p inboxPages) showReviews(r *request) error {
	reviews, err := p.inboxes.Desk(r.Ctx, r.User())
	if err != nil {
		return err
	}
	away, err := p.notifier.AwayUntil(r.Ctx, r.Actor.ID)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.Reviews(r.chrome("Reviews", "reviews"), reviews, away))
}
