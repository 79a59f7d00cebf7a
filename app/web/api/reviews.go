package api

import (
	"net/http"

	"belfry/app/filter"
	"belfry/app/model"
)

func (h inboxHandlers) reviewsRoutes(r routes) {
	r.callers.GET("/user/reviews", h.getReviews)
}

type reviewsJSON struct {
	RedBranches []redBranchJSON               `json:"red_branches"`
	Requests    []requestedReviewJSON         `json:"requests"`
	Changed     []changedPullJSON             `json:"changed_since_review"`
	OnMe        []ownPullJSON                 `json:"waiting_on_you"`
	OnOthers    []ownPullJSON                 `json:"waiting_on_others"`
	Counts      map[model.ReviewsList]int     `json:"counts,omitempty"`
	Next        map[model.ReviewsList]*string `json:"next,omitempty"`
	Hidden      int                           `json:"hidden,omitzero"`
	Lack        lackOfPathsJSON               `json:"missing_paths,omitzero"`
}

type pullProgressJSON struct {
	Thread             threadJSON `json:"thread"`
	Repository         string     `json:"repository"`
	Checks             *string    `json:"checks"`
	FailedChecks       []string   `json:"failed_checks"`
	ApprovedBy         []string   `json:"approved_by"`
	ChangesRequestedBy []string   `json:"changes_requested_by"`
}

type requestedReviewJSON struct {
	pullProgressJSON
	Author      *string    `json:"author"`
	RequestedBy *string    `json:"requested_by"`
	RequestedAt model.Time `json:"requested_at"`
	Direct      bool       `json:"direct"`
	Teams       []string   `json:"teams"`
}

type changedPullJSON struct {
	pullProgressJSON
	Author     *string    `json:"author"`
	Pusher     *string    `json:"pusher"`
	ReviewedAt model.Time `json:"reviewed_at"`
	ChangedAt  model.Time `json:"changed_at"`
}

type ownPullJSON struct {
	pullProgressJSON
	Standing model.Standing `json:"standing"`
	Since    model.Time     `json:"since"`
	Awaited  []awaitedJSON  `json:"waiting_on"`
}

type awaitedJSON struct {
	Name      string     `json:"name"`
	IsTeam    bool       `json:"team"`
	AskedAt   model.Time `json:"requested_at"`
	AwayUntil model.Time `json:"away_until"`
}

func pullProgressOf(p model.PullProgress) pullProgressJSON {
	return pullProgressJSON{
		Thread: threadOf(p.Thread), Repository: p.Thread.Repo.Slug,
		Checks: orNull(string(p.Checks.State())), FailedChecks: p.Checks.FailedNames(),
		ApprovedBy: p.By(model.Approved), ChangesRequestedBy: p.By(model.ChangesRequested),
	}
}

func requestedReviewOf(r model.RequestedReview) requestedReviewJSON {
	return requestedReviewJSON{
		pullProgressJSON: pullProgressOf(r.PullProgress), Author: orNull(r.Author),
		RequestedBy: orNull(r.AskedBy), RequestedAt: r.AskedAt, Direct: r.IsDirect, Teams: append([]string{}, r.Teams...),
	}
}

func changedPullOf(p model.ChangedPull) changedPullJSON {
	return changedPullJSON{pullProgressOf(p.PullProgress), orNull(p.Author), orNull(p.Pusher), p.ReviewedAt, p.ChangedAt}
}

func ownPullOf(p model.OwnPull) ownPullJSON {
	return ownPullJSON{
		pullProgressJSON: pullProgressOf(p.PullProgress), Standing: p.Standing, Since: p.Since,
		Awaited: model.Map(p.Awaited, func(a model.Awaited) awaitedJSON { return awaitedJSON(a) }),
	}
}

func (h inboxHandlers) getReviews(r *request) error {
	terms, err := filter.Parse("filter", r.QueryParam("filter"))
	if err != nil {
		return err
	}
	paging, err := r.ReviewsPaging(model.ReviewsListsOfAPI)
	if err != nil {
		return err
	}
	if paging.List == "" && r.QueryParam("limit") == "" {
		paging.Limit = 0 // A program that knows nothing of paging would take a part for the whole.
	}
	reviews, err := h.inboxes.SearchReviews(r.Ctx, r.User(), terms, paging)
	if err != nil {
		return err
	}
	counts, next := map[model.ReviewsList]int{}, map[model.ReviewsList]*string{}
	if paging.Limit > 0 { // A program that knows nothing of paging may take every field for a list.
		for _, list := range model.ReviewsListsOfAPI {
			counts[list], next[list] = reviews.Total(list), orNull(reviews.Parts[list].Next.Cursor())
		}
	}
	return r.JSON(http.StatusOK, reviewsJSON{
		RedBranches: model.Map(reviews.RedBranches, redBranchOf), Requests: model.Map(reviews.Requests, requestedReviewOf),
		Changed: model.Map(reviews.Changed, changedPullOf), OnMe: model.Map(reviews.OnMe, ownPullOf), OnOthers: model.Map(reviews.OnOthers, ownPullOf),
		Counts: counts, Next: next, Hidden: reviews.Hidden, Lack: lackOfPathsOf(reviews.Lack),
	})
}
