package gitea

import (
	"context"
	"net/http"
	"strconv"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// inbox implements forge.Inbox. Its API gives it Repo and RepoNamed.
type inbox struct{ *API }

// NewInbox reads a person's notifications on the Gitea or Forgejo whose pages are at url. The token says whose they are.
func NewInbox(url, token string, _ forge.Person) forge.Inbox { return inbox{NewAPI(url, token)} }

const searchPath = "/repos/issues/search?type=pulls&state=open"

// roleFilters select from the search. A request to a team counts as one to each of its members.
var roleFilters = map[forge.Role]string{forge.AsReviewer: "&review_requested=true", forge.AsAuthor: "&created=true"}

// foundPull is a result of the search, which only names its repository.
type foundPull struct {
	issue
	Repo struct {
		ID       int64  `json:"id"`
		FullName string `json:"full_name"`
	} `json:"repository"`
}

func (p foundPull) notification() forge.Notification {
	thread := p.thread()
	return forge.Notification{Repo: forge.Repo{ID: p.Repo.ID, FullName: p.Repo.FullName}, Thread: thread, UpdatedAt: thread.UpdatedAt}
}

// OpenPulls implements forge.Inbox. A server may be set to shorter pages, so only its links say whether more follow.
func (in inbox) OpenPulls(ctx context.Context, role forge.Role, page int) (forge.PullPage, error) {
	var pulls []foundPull
	header, err := in.client.Do(ctx, http.MethodGet, searchPath+roleFilters[role]+rest.Path("&limit=%d&page=%d", pageSize, page), nil, &pulls)
	if err != nil {
		return forge.PullPage{}, err
	}
	total, _ := strconv.Atoi(header.Get("X-Total-Count"))
	return forge.PullPage{Pulls: forge.Map(pulls, foundPull.notification), HasMore: rest.HasNextPage(header), Total: total}, nil
}

type ownTeam struct {
	team
	Org organization `json:"organization"`
}

// Teams implements forge.Inbox. It needs the scope read:user, and not read:organization.
func (in inbox) Teams(ctx context.Context) ([]forge.Membership, error) {
	teams, err := rest.List[ownTeam](ctx, in.client, "/user/teams")
	return forge.Map(teams, func(t ownTeam) forge.Membership {
		return forge.Membership{Team: forge.Team(t.team), OrgID: t.Org.ID, Org: t.Org.Name}
	}), err
}

// History implements forge.Inbox.
func (in inbox) History(ctx context.Context, n forge.Notification, since model.Time) ([]forge.Change, error) {
	return in.ThreadChanges(ctx, n.Repo, n.Thread.Kind, n.Thread.Number, since)
}

// Describe implements forge.Inbox.
func (in inbox) Describe(ctx context.Context, n forge.Notification) (forge.Thread, error) {
	if n.Thread.Kind == model.Pull {
		found, err := rest.Get[pull](ctx, in.client, pullPath(n.Repo, n.Thread.Number))
		if err != nil {
			return forge.Thread{}, err
		}
		return found.thread(), nil
	}
	found, err := rest.Get[issue](ctx, in.client, issuePath(n.Repo, n.Thread.Number))
	if err != nil {
		return forge.Thread{}, err
	}
	return found.thread(), nil
}
