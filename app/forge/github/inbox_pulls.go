package github

import (
	"context"
	"net/url"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// The qualifier review-requested also matches a request to one of the person's teams.
var roleQualifiers = map[forge.Role]string{forge.AsReviewer: "review-requested:@me", forge.AsAuthor: "author:@me"}

type searchPage struct {
	IsIncomplete bool    `json:"incomplete_results"`
	Items        []issue `json:"items"`
}

// OpenPulls implements forge.Inbox. A search ends after 1,000 results, which are then the newest.
func (in inbox) OpenPulls(ctx context.Context, role forge.Role) ([]forge.Notification, error) {
	search := url.Values{"q": {"is:pr is:open archived:false " + roleQualifiers[role]}, "sort": {"created"}, "per_page": {"100"}}
	var found []issue
	var isIncomplete bool
	err := rest.Walk(ctx, in.client, "/search/issues?"+search.Encode(), func(page searchPage) bool {
		found, isIncomplete = append(found, page.Items...), page.IsIncomplete
		return !isIncomplete
	})
	if err != nil {
		return nil, err
	}
	if isIncomplete {
		return nil, &rest.Error{Fault: rest.Broken, Call: "GET /search/issues", Detail: "the search timed out, and gave only a part of its results"}
	}
	reason := model.ReasonReviewRequested
	if role == forge.AsAuthor {
		reason = model.ReasonAuthor
	}
	return forge.Map(found, func(i issue) forge.Notification {
		return forge.Notification{Repo: forge.Repo{FullName: i.repoName()}, Thread: i.thread(), Reason: reason, UpdatedAt: i.UpdatedAt.Time}
	}), nil
}
