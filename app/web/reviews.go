package web

import (
	"belfry/views"
)

func (p inboxPages) reviewsRoutes(r routes) {
	r.pages.GET("/reviews", p.showReviews)
}

func (p inboxPages) showReviews(r *request) error {
	search := views.ParseSearch(r.QueryParam("filter"))
	found, err := p.inboxes.SearchReviews(r.Ctx, r.User(), search.Terms)
	if err != nil {
		return err
	}
	if found, err = p.inboxes.SetMutedBotsApart(r.Ctx, r.User(), found); err != nil {
		return err
	}
	search.Lack = found.Lack
	away, err := p.notifier.AwayUntil(r.Ctx, r.Actor.ID)
	if err != nil {
		return err
	}
	return r.render(formStatus(search.Err), views.Reviews(r.chrome("Reviews", "reviews"), found, search, away))
}
