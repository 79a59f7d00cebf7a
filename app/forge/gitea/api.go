package gitea

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// API implements forge.API.
type API struct {
	client rest.Client
	// members caches the members of each team that was read, since every repository names its teams again.
	members map[int64][]forge.Person
	// listed holds the repositories that were read, by id, to spare requests for what they do not have.
	listed  map[int64]listedRepo
	version version
}

// NewAPI reads the Gitea or Forgejo whose pages are at url.
func NewAPI(url, token string) *API {
	return &API{client: rest.Client{Base: url + "/api/v1", Token: token}, members: map[int64][]forge.Person{}, listed: map[int64]listedRepo{}}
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

// Org implements forge.API. To an outsider Gitea lists the public members as
// if they were all, but refuses to list the teams. Reading the teams first therefore
// keeps a partial list of members from being taken for the full one.
func (a *API) Org(ctx context.Context, name string) (forge.Org, error) {
	path := rest.Path("/orgs/%s", name)
	found, err := rest.Get[organization](ctx, a.client, path)
	if rest.UnlessMissing(err) != nil {
		return forge.Org{}, err
	}
	org := forge.Org{ID: found.ID, Name: cmp.Or(found.Name, name)}
	teams, err := rest.List[teamRights](ctx, a.client, path+"/teams")
	if err != nil {
		return org, err
	}
	for _, t := range teams {
		members, err := a.teamMembers(ctx, t.ID)
		if err != nil {
			return org, err
		}
		org.Teams = append(org.Teams, forge.Roster{Team: forge.Team(t.team), Members: members})
		if t.Permission == "owner" {
			org.Admins = append(org.Admins, members...)
		}
	}
	org.Members, err = a.people(ctx, path+"/members")
	return org, rest.UnlessMissing(err)
}

// people leaves out those who may not sign in, whom Gitea keeps in every list.
func (a *API) people(ctx context.Context, path string) ([]forge.Person, error) {
	users, err := rest.List[user](ctx, a.client, path)
	if err != nil {
		return nil, err
	}
	return forge.Map(slices.DeleteFunc(users, func(u user) bool { return u.IsBarred }), user.person), nil
}

func (a *API) teamMembers(ctx context.Context, id int64) ([]forge.Person, error) {
	if members, ok := a.members[id]; ok {
		return members, nil
	}
	members, err := a.people(ctx, rest.Path("/teams/%d/members", id))
	if err != nil {
		return nil, err
	}
	a.members[id] = members
	return members, nil
}
