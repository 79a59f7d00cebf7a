package github

import (
	"context"
	"net/url"
	"strconv"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// The qualifier review-requested also matches a request to one of the person's teams.
var roleQualifiers = map[forge.Role]string{forge.AsReviewer: "review-requested:@me", forge.AsAuthor: "author:@me"}

const searchPageSize = 100

type searchPage struct {
	Total        int     `json:"total_count"`
	IsIncomplete bool    `json:"incomplete_results"`
	Items        []issue `json:"items"`
}

// OpenPulls implements forge.Inbox.
func (in inbox) OpenPulls(ctx context.Context, role forge.Role, page int) (forge.PullPage, error) {
	search := url.Values{
		"q": {"is:pr is:open archived:false " + roleQualifiers[role]}, "sort": {"created"},
		"per_page": {strconv.Itoa(searchPageSize)}, "page": {strconv.Itoa(page)},
	}
	found, err := rest.Get[searchPage](ctx, in.client, "/search/issues?"+search.Encode())
	if err != nil {
		return forge.PullPage{}, err
	}
	if found.IsIncomplete {
		return forge.PullPage{}, &rest.Error{Fault: rest.Broken, Call: "GET /search/issues", Detail: "the search timed out, and gave only a part of its results"}
	}
	reason := model.ReasonReviewRequested
	if role == forge.AsAuthor {
		reason = model.ReasonAuthor
	}
	pulls := forge.Map(found.Items, func(i issue) forge.Notification {
		return forge.Notification{Repo: forge.Repo{FullName: i.repoName()}, Thread: i.thread(), Reason: reason, UpdatedAt: i.UpdatedAt.Time}
	})
	// The count, unlike the links, also tells of what lies beyond the search's last page.
	return forge.PullPage{Pulls: pulls, HasMore: page*searchPageSize < found.Total, Total: found.Total}, nil
}
