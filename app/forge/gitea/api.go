package gitea

import (
	"context"
	"net/http"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// API implements forge.API.
type API struct {
	client rest.Client
	// members caches each list of members that Reader has read, by its path.
	members map[string][]user
	// listed holds the repositories that were read, by id, to spare requests for what they do not have.
	listed  map[int64]listedRepo
	version version
}

// NewAPI reads the Gitea or Forgejo whose pages are at url.
func NewAPI(url, token string) *API {
	return &API{client: rest.Client{Base: url + "/api/v1", Token: token}, members: map[string][]user{}, listed: map[int64]listedRepo{}}
}

func repoPath(repo forge.Repo) string {
	owner, name, _ := strings.Cut(repo.FullName, "/")
	return rest.Path("/repos/%s/%s", owner, name)
}

// Token implements forge.API. Gitea's tokens never expire. /version needs no
// scope, and still refuses a token that is wrong.
func (a *API) Token(ctx context.Context) (forge.Token, error) {
	header, err := a.client.Do(ctx, http.MethodGet, "/version", nil, &a.version)
	if err != nil {
		return forge.Token{}, err
	}
	return forge.Token{Now: model.At(rest.Date(header))}, nil
}

type organization struct {
	ID   int64  `json:"id"`
	Name string `json:"username"`
}

// OwnOrgs implements forge.API. It needs the scope read:user.
func (a *API) OwnOrgs(ctx context.Context) ([]string, error) {
	orgs, err := rest.List[organization](ctx, a.client, "/user/orgs")
	if err != nil {
		return nil, err
	}
	return forge.Map(orgs, func(o organization) string { return o.Name }), nil
}
