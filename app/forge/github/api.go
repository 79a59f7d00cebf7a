package github

import (
	"context"
	"net/http"
	"regexp"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// API implements forge.API.
type API struct {
	client rest.Client
	// lacksDiscussions holds the ids of the repositories that were read with discussions switched off.
	lacksDiscussions map[int64]bool
}

// NewAPI reads the GitHub whose pages are at url.
func NewAPI(url, token string) *API {
	return &API{client: rest.Client{Base: apiBase(url), Token: token}, lacksDiscussions: map[int64]bool{}}
}

var hostedByGitHub = regexp.MustCompile(`^https?://(?:www\.)?(github\.com|[a-z0-9-]+\.ghe\.com)(?::443)?$`)

// apiBase knows that GitHub's own hosts keep the API on a subdomain, and Enterprise Server under a path.
// The former have only HTTPS, so a token is not sent in the clear for a mistyped address.
func apiBase(url string) string {
	if match := hostedByGitHub.FindStringSubmatch(strings.ToLower(url)); match != nil {
		return "https://api." + match[1]
	}
	return url + "/api/v3"
}

func repoPath(repo forge.Repo) string {
	owner, name, _ := strings.Cut(repo.FullName, "/")
	return rest.Path("/repos/%s/%s", owner, name)
}

// listAll is rest.List without the parameters that only other forges have.
func listAll[T any](ctx context.Context, client rest.Client, path string) (all []T, err error) {
	path, query, _ := strings.Cut(path, "?")
	err = rest.Walk(ctx, client, path+"?"+strings.TrimPrefix(query+"&per_page=100", "&"), func(page []T) bool {
		all = append(all, page...)
		return true
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// Token implements forge.API.
func (a *API) Token(ctx context.Context) (forge.Token, error) {
	header, err := a.client.Do(ctx, http.MethodGet, "/user", nil, &user{})
	return tokenOf(header), err
}

func tokenOf(header http.Header) forge.Token {
	var expires forge.Time
	_ = expires.UnmarshalJSON([]byte(header.Get("GitHub-Authentication-Token-Expiration"))) // It never fails.
	return forge.Token{ExpiresAt: expires.Time, Now: model.At(rest.Date(header))}
}

type membership struct {
	Role         string `json:"role"`
	Organization user   `json:"organization"`
}

// orgsOf names the organizations in which the token's account has a role that matches.
func orgsOf(ctx context.Context, client rest.Client, matches func(role string) bool) ([]string, error) {
	memberships, err := listAll[membership](ctx, client, "/user/memberships/orgs?state=active")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, m := range memberships {
		if matches(m.Role) {
			names = append(names, m.Organization.Login)
		}
	}
	return names, nil
}

// OwnOrgs implements forge.API.
func (a *API) OwnOrgs(ctx context.Context) ([]string, error) {
	return orgsOf(ctx, a.client, func(role string) bool { return role == "admin" })
}

// Repos implements forge.API.
func (a *API) Repos(ctx context.Context, org string) ([]forge.Repo, error) {
	repos, err := listAll[repository](ctx, a.client.Remembering(), rest.Path("/orgs/%s/repos?type=all", org))
	if err != nil {
		return nil, err
	}
	return forge.Map(repos, a.remember), nil
}

func (a *API) remember(found repository) forge.Repo {
	a.lacksDiscussions[found.ID] = !found.HasDiscussions
	repo := found.repo()
	repo.IsQuiet = found.IsArchived || found.OpenThreads != nil && *found.OpenThreads == 0
	return repo
}

// Repo implements forge.API. The path is the one that GitHub redirects a former name to.
func (a *API) Repo(ctx context.Context, id int64) (forge.Repo, error) {
	found, err := rest.Get[repository](ctx, a.client.Remembering(), rest.Path("/repositories/%d", id))
	if err != nil {
		return forge.Repo{}, err
	}
	return a.remember(found), nil
}

// RepoNamed implements forge.API.
func (a *API) RepoNamed(ctx context.Context, fullName string) (forge.Repo, error) {
	found, err := rest.Get[repository](ctx, a.client, repoPath(forge.Repo{FullName: fullName}))
	if err != nil {
		return forge.Repo{}, err
	}
	return a.remember(found), nil
}
