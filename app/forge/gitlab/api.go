package gitlab

import (
	"context"
	"net/http"
	"strings"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// API implements forge.API.
type API struct{ client, graphQL rest.Client }

// NewAPI reads the GitLab whose pages are at url.
func NewAPI(url, token string) *API {
	return &API{client: rest.Client{Base: url + "/api/v4", Token: token}, graphQL: rest.Client{Base: url + "/api/graphql", Token: token}}
}

// Token implements forge.API.
func (a *API) Token(ctx context.Context) (forge.Token, error) {
	self, err := a.tokenItself(ctx)
	return self.Token, err
}

// describedToken is what GitLab says of the token that asks.
type describedToken struct {
	forge.Token
	scopes        []string
	isFineGrained bool
}

func (a *API) tokenItself(ctx context.Context) (describedToken, error) {
	var self struct {
		ExpiresAt string   `json:"expires_at"`
		Scopes    []string `json:"scopes"`
		Granular  bool     `json:"granular"`
	}
	header, err := a.client.Do(ctx, http.MethodGet, "/personal_access_tokens/self", nil, &self)
	if err != nil {
		return describedToken{}, err
	}
	// It expires as that day begins in UTC, or never if there is no date.
	expires, _ := time.Parse(time.DateOnly, self.ExpiresAt)
	token := forge.Token{ExpiresAt: model.At(expires), Now: model.At(rest.Date(header))}
	return describedToken{Token: token, scopes: self.Scopes, isFineGrained: self.Granular}, nil
}

type group struct {
	ID   int64  `json:"id"`
	Path string `json:"full_path"`
}

// teamOf is a subgroup as a team of its top-level group.
func (g group) teamOf(top group) forge.Team {
	return forge.Team{ID: g.ID, Name: strings.TrimPrefix(g.Path, top.Path+"/")}
}

func (a *API) groupNamed(ctx context.Context, name string) (group, error) {
	return rest.Get[group](ctx, a.client, rest.Path("/groups/%s?with_projects=false", name))
}

// OwnOrgs implements forge.API.
func (a *API) OwnOrgs(ctx context.Context) ([]string, error) {
	groups, err := rest.List[group](ctx, a.client, rest.Path("/groups?top_level_only=true&min_access_level=%d", owner))
	if err != nil {
		return nil, err
	}
	return forge.Map(groups, func(g group) string { return g.Path }), nil
}

// Repos implements forge.API.
func (a *API) Repos(ctx context.Context, org string) ([]forge.Repo, error) {
	projects, err := rest.List[project](ctx, a.client, rest.Path("/groups/%s/projects?include_subgroups=true&with_shared=false&order_by=id&sort=asc", org))
	if err != nil {
		return nil, err
	}
	return forge.Map(projects, project.repo), nil
}

// Repo implements forge.API.
func (a *API) Repo(ctx context.Context, id int64) (forge.Repo, error) {
	found, err := rest.Get[project](ctx, a.client, rest.Path("/projects/%d", id))
	if err != nil {
		return forge.Repo{}, err
	}
	return found.repo(), nil
}

// RepoNamed implements forge.API.
func (a *API) RepoNamed(ctx context.Context, fullName string) (forge.Repo, error) {
	found, err := rest.Get[project](ctx, a.client, rest.Path("/projects/%s", fullName))
	if err != nil {
		return forge.Repo{}, err
	}
	return found.repo(), nil
}

// firstPage reads only the start of a list. Path must have a query.
func firstPage[T any](ctx context.Context, a *API, path string, size int) ([]T, error) {
	return rest.Get[[]T](ctx, a.client, path+rest.Path("&per_page=%d", size))
}
