package web

import (
	"belfry/app/model"
	"belfry/views"
)

func (p inboxPages) reviewsRoutes(r routes) {
	r.pages.GET("/reviews", p.showReviews)
}

func (p inboxPages) showReviews(r *request) error {
	search := views.ParseSearch(r.QueryParam("filter"))
	paging, err := r.ReviewsPaging(model.ReviewsListsOfPage)
	if err != nil {
		return err
	}
	found, err := p.inboxes.ReviewsPage(r.Ctx, r.User(), search.Terms, paging)
	if err != nil {
		return err
	}
	search.Lack = found.Lack
	away, err := p.notifier.AwayUntil(r.Ctx, r.Actor.ID)
	if err != nil {
		return err
	}
	return r.render(formStatus(search.Err), views.Reviews(r.chrome("Reviews", views.InReviews), views.ReviewsPage{ReviewsFound: found, Paging: paging, Search: search, AwayUntil: away}))
}
