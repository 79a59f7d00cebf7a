package inbox

import (
	"context"

	"belfry/app/filter"
	"belfry/app/model"
)

// SearchReviews is a page of what a filter shows of Desk. It has the paths read that the filter needs.
func (s *Inboxes) SearchReviews(ctx context.Context, user model.User, f filter.Filter, paging model.ReviewsPaging) (model.ReviewsFound, error) {
	found, err := s.findReviews(ctx, user, f)
	if err != nil {
		return found, err
	}
	found = found.Page(paging)
	return found, s.addProgress(ctx, found.Requests)
}

// ReviewsPage is SearchReviews as the page shows it, with lists of their own for drafts and for muted bots' pull requests.
func (s *Inboxes) ReviewsPage(ctx context.Context, user model.User, f filter.Filter, paging model.ReviewsPaging) (model.ReviewsFound, error) {
	found, err := s.findReviews(ctx, user, f)
	if err != nil {
		return found, err
	}
	if found, err = s.setMutedBotsApart(ctx, user, found); err != nil {
		return found, err
	}
	found.Drafts, found.Requests = partition(found.Requests, func(r model.RequestedReview) bool { return r.Thread.IsDraft })
	found = found.Page(paging)
	return found, s.addProgress(ctx, found.Requests, found.Drafts, found.Muted.Requests)
}

// addProgress gives requests their checks and reviews. A team can have thousands, so that is left until they have been paged.
func (s *Inboxes) addProgress(ctx context.Context, lists ...[]model.RequestedReview) (err error) {
	for _, requests := range lists {
		for i := range requests {
			if requests[i].PullProgress, err = s.pullProgress(ctx, requests[i].Thread); err != nil {
				return err
			}
		}
	}
	return nil
}
