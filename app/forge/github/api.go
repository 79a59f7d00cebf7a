package github

import (
	"cmp"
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

func (a *API) people(ctx context.Context, path string) ([]forge.Person, error) {
	users, err := listAll[user](ctx, a.client, path)
	if err != nil {
		return nil, err
	}
	return forge.Map(users, user.person), nil
}

// Org implements forge.API. To an outsider GitHub lists the public members as
// if they were all, but refuses to list the teams. Reading the teams first therefore
// keeps a partial list of members from being taken for the full one.
func (a *API) Org(ctx context.Context, name string) (forge.Org, error) {
	path := rest.Path("/orgs/%s", name)
	found, err := rest.Get[user](ctx, a.client, path)
	if rest.UnlessMissing(err) != nil {
		return forge.Org{}, err
	}
	org := forge.Org{ID: found.ID, Name: cmp.Or(found.Login, name)}
	teams, err := listAll[team](ctx, a.client, path+"/teams")
	if err != nil {
		return org, err
	}
	for _, t := range teams {
		members, err := a.people(ctx, path+rest.Path("/teams/%s/members", t.Slug))
		if err != nil {
			return org, err
		}
		org.Teams = append(org.Teams, forge.Roster{Team: t.team(), Members: members})
	}
	if org.Members, err = a.people(ctx, path+"/members"); err != nil {
		return org, rest.UnlessMissing(err)
	}
	org.Admins, err = a.people(ctx, path+"/members?role=admin")
	return org, err
}

// Repos implements forge.API.
func (a *API) Repos(ctx context.Context, org string) ([]forge.Repo, error) {
	repos, err := listAll[repository](ctx, a.client, rest.Path("/orgs/%s/repos?type=all", org))
	if err != nil {
		return nil, err
	}
	return forge.Map(repos, a.remember), nil
}

func (a *API) remember(found repository) forge.Repo {
	a.lacksDiscussions[found.ID] = !found.HasDiscussions
	return found.repo()
}

// Repo implements forge.API. The path is the one that GitHub redirects a former name to.
func (a *API) Repo(ctx context.Context, id int64) (forge.Repo, error) {
	found, err := rest.Get[repository](ctx, a.client, rest.Path("/repositories/%d", id))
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

type collaborator struct {
	user
	Permissions struct {
		Admin bool `json:"admin"`
	} `json:"permissions"`
}

// Readers implements forge.API.
func (a *API) Readers(ctx context.Context, repo forge.Repo) ([]forge.Reader, error) {
	collaborators, err := listAll[collaborator](ctx, a.client, repoPath(repo)+"/collaborators?affiliation=all")
	if err != nil {
		return nil, err
	}
	return forge.Map(collaborators, func(c collaborator) forge.Reader {
		return forge.Reader{Person: c.person(), Kinds: model.AccessKinds, IsAdmin: c.Permissions.Admin, IsTrusted: true}
	}), nil
}

// Watchers implements forge.API.
func (a *API) Watchers(ctx context.Context, repo forge.Repo) ([]forge.Person, error) {
	return a.people(ctx, repoPath(repo)+"/subscribers")
}
