package github

import (
	"cmp"
	"context"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// pageSize is the longest page that GitHub gives.
const pageSize = 100

func (a *API) people(ctx context.Context, path string) ([]forge.Person, error) {
	users, err := listAll[user](ctx, a.client.Remembering(), path)
	if err != nil {
		return nil, err
	}
	return model.Map(users, user.person), nil
}

type organization struct {
	user
	Base string `json:"default_repository_permission"` // shown only to owners
}

var basePermissions = map[string]model.Permission{"none": model.NoAccess, "read": model.Read, "write": model.Read, "admin": model.Admin}

// Org implements forge.API. To an outsider GitHub lists the public members as
// if they were all, but refuses to list the teams. Reading the teams first therefore
// keeps a partial list of members from being taken for the full one.
func (a *API) Org(ctx context.Context, name string) (forge.Org, error) {
	path := rest.Path("/orgs/%s", name)
	found, err := rest.Get[organization](ctx, a.client.Remembering(), path)
	if rest.UnlessMissing(err) != nil {
		return forge.Org{}, err
	}
	org := forge.Org{ID: found.ID, Name: cmp.Or(found.Login, name)}
	if org.Teams, err = a.Teams(ctx, name); err != nil {
		return org, err
	}
	if org.Members, err = a.people(ctx, path+"/members"); err != nil {
		return org, rest.UnlessMissing(err)
	}
	org.Base, org.HasBase = basePermissions[found.Base]
	org.Admins, err = a.people(ctx, path+"/members?role=admin")
	return org, err
}

type listedTeam struct {
	team
	Parent identified `json:"parent"`
	// These are the team's rights, in the list of a repository's teams. Old servers give only the first.
	Permission  string          `json:"permission"`
	Permissions repoPermissions `json:"permissions"`
}

// Teams implements forge.API.
func (a *API) Teams(ctx context.Context, org string) ([]forge.OrgTeam, error) {
	teams, err := listAll[listedTeam](ctx, a.client.Remembering(), rest.Path("/orgs/%s/teams", org))
	return forge.Map(teams, func(t listedTeam) forge.OrgTeam { return forge.OrgTeam{Team: t.team.team(), ParentID: t.Parent.ID} }), err
}

// TeamMembers implements forge.API. It includes the members of the team's child teams.
func (a *API) TeamMembers(ctx context.Context, org string, team forge.Team) ([]forge.Person, error) {
	return a.people(ctx, rest.Path("/orgs/%s/teams/%s/members", org, team.Name))
}

type repoPermissions struct {
	Admin bool `json:"admin"`
}

type collaborator struct {
	user
	Permissions repoPermissions `json:"permissions"`
}

func (c collaborator) reader() forge.Reader {
	return forge.Reader{Person: c.person(), Rights: forge.FullRights(c.Permissions.Admin)}
}

func (a *API) collaborators(ctx context.Context, repo forge.Repo, affiliation string) ([]forge.Reader, error) {
	listed, err := listAll[collaborator](ctx, a.client.Remembering(), repoPath(repo)+"/collaborators?affiliation="+affiliation)
	return forge.Map(listed, collaborator.reader), err
}

// Access implements forge.API. The list of all readers takes a request for every hundred,
// so it is read whole only if the token may not see the base permission or the repository's teams.
func (a *API) Access(ctx context.Context, repo forge.Repo, known forge.KnownOrg) (forge.Access, error) {
	if !known.IsKnown {
		return a.allReaders(ctx, repo)
	}
	teams, err := listAll[listedTeam](ctx, a.client.Remembering(), repoPath(repo)+"/teams")
	if rest.Is(err, rest.Forbidden, rest.Missing) {
		return a.allReaders(ctx, repo)
	}
	if err != nil {
		return forge.Access{}, err
	}
	access := forge.Access{Teams: forge.Map(teams, func(t listedTeam) forge.TeamGrant {
		return forge.TeamGrant{Team: t.team.team(), Rights: forge.FullRights(t.Permission == "admin" || t.Permissions.Admin)}
	})}
	if access.Direct, err = a.collaborators(ctx, repo, "direct"); err != nil || known.Readers >= pageSize {
		return access, err
	}
	// Only the list of all readers has those who get in by a role in the organization, such as its security managers.
	path := repoPath(repo) + rest.Path("/collaborators?affiliation=all&per_page=%d", pageSize)
	access.IsComplete = true
	err = rest.Walk(ctx, a.client.Remembering(), path, func(page []collaborator) bool {
		access.Others = append(access.Others, forge.Map(page, collaborator.reader)...)
		access.IsComplete = len(access.Others) < pageSize
		return access.IsComplete
	})
	return access, err
}

func (a *API) allReaders(ctx context.Context, repo forge.Repo) (forge.Access, error) {
	readers, err := a.collaborators(ctx, repo, "all")
	return forge.Access{Others: readers, IsComplete: true}, err
}

// Reader implements forge.Asker.
func (a *API) Reader(ctx context.Context, repo forge.Repo, person forge.Person) (forge.Reader, error) {
	found, err := rest.Get[struct {
		Permission string `json:"permission"`
		User       user   `json:"user"`
	}](ctx, a.client.Remembering(), repoPath(repo)+rest.Path("/collaborators/%s/permission", person.Login))
	// The login may have passed to another account.
	if err != nil || found.Permission == "none" || found.User.ID == 0 || person.ID != 0 && found.User.ID != person.ID {
		return forge.Reader{}, rest.UnlessMissing(err)
	}
	return forge.Reader{Person: found.User.person(), Rights: forge.FullRights(found.Permission == "admin")}, nil
}

// Watchers implements forge.API.
func (a *API) Watchers(ctx context.Context, repo forge.Repo) ([]forge.Person, error) {
	return a.people(ctx, repoPath(repo)+"/subscribers")
}
