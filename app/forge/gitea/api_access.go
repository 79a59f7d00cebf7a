package gitea

import (
	"cmp"
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

type teamRights struct {
	team
	Permission string            `json:"permission"`
	Units      map[string]string `json:"units_map"`
}

var unitKinds = map[string]model.ThreadKind{"repo.issues": model.Issue, "repo.pulls": model.Pull, "repo.releases": model.Release}

func administers(permission string) bool { return permission == "admin" || permission == "owner" }

func (t teamRights) grant() forge.TeamGrant {
	grant := forge.TeamGrant{Team: forge.Team(t.team), Rights: forge.FullRights(administers(t.Permission))}
	for unit, kind := range unitKinds {
		if !grant.IsAdmin && cmp.Or(t.Units[unit], "none") == "none" {
			grant.Kinds &^= model.ThreadKinds(kind)
		}
	}
	return grant
}

func (t teamRights) orgTeam() forge.OrgTeam { return forge.OrgTeam{Team: forge.Team(t.team)} }

func teamMembersPath(id int64) string { return rest.Path("/teams/%d/members", id) }

// Org implements forge.API. To an outsider Gitea lists the public members as
// if they were all, but refuses to list the teams. Reading the teams first therefore
// keeps a partial list of members from being taken for the full one.
func (a *API) Org(ctx context.Context, name string) (forge.Org, error) {
	path := rest.Path("/orgs/%s", name)
	found, err := rest.Get[organization](ctx, a.client, path)
	if rest.UnlessMissing(err) != nil {
		return forge.Org{}, err
	}
	org := forge.Org{ID: found.ID, Name: cmp.Or(found.Name, name), HasBase: true}
	teams, err := rest.List[teamRights](ctx, a.client, path+"/teams")
	if err != nil {
		return org, err
	}
	org.Teams = forge.Map(teams, teamRights.orgTeam)
	if i := slices.IndexFunc(teams, func(t teamRights) bool { return t.Permission == "owner" }); i >= 0 {
		// Only an owner may list the members of a team that they are not in.
		if org.Admins, err = a.people(ctx, teamMembersPath(teams[i].ID)); err != nil && !rest.Is(err, rest.Forbidden) {
			return org, err
		}
	}
	members, err := a.users(ctx, path+"/members")
	if err != nil {
		return org, rest.UnlessMissing(err)
	}
	org.Members = model.Map(members, user.person)
	org.Restricted = forge.Map(slices.DeleteFunc(members, func(u user) bool { return !u.IsRestricted }), user.person)
	return org, nil
}

// Teams implements forge.API.
func (a *API) Teams(ctx context.Context, org string) ([]forge.OrgTeam, error) {
	teams, err := rest.List[teamRights](ctx, a.client, rest.Path("/orgs/%s/teams", org))
	return forge.Map(teams, teamRights.orgTeam), err
}

// TeamMembers implements forge.API.
func (a *API) TeamMembers(ctx context.Context, _ string, team forge.Team) ([]forge.Person, error) {
	return a.people(ctx, teamMembersPath(team.ID))
}

// users leaves out those who may not sign in, whom Gitea keeps in every list.
func (a *API) users(ctx context.Context, path string) ([]user, error) {
	users, err := rest.List[user](ctx, a.client, path)
	return slices.DeleteFunc(users, func(u user) bool { return u.IsBarred }), err
}

func (a *API) people(ctx context.Context, path string) ([]forge.Person, error) {
	users, err := a.users(ctx, path)
	if err != nil {
		return nil, err
	}
	return model.Map(users, user.person), nil
}

// Watchers implements forge.API.
func (a *API) Watchers(ctx context.Context, repo forge.Repo) ([]forge.Person, error) {
	return a.people(ctx, repoPath(repo)+"/subscribers")
}

// Access implements forge.API.
func (a *API) Access(ctx context.Context, repo forge.Repo, _ forge.KnownOrg) (forge.Access, error) {
	direct, err := a.collaborators(ctx, repo)
	if err != nil {
		return forge.Access{}, err
	}
	teams, err := a.repoTeams(ctx, repo)
	if rest.Is(err, rest.Inapplicable) { // It belongs to a person.
		owner := forge.Reader{Person: forge.Person{ID: repo.OwnerID, Login: repo.Owner()}, Rights: forge.FullRights(true)}
		return forge.Access{Direct: append(direct, owner)}, nil
	}
	return forge.Access{Direct: direct, Teams: teams}, rest.UnlessMissing(err)
}

func (a *API) repoTeams(ctx context.Context, repo forge.Repo) ([]forge.TeamGrant, error) {
	teams, err := rest.Get[[]teamRights](ctx, a.client, repoPath(repo)+"/teams")
	return forge.Map(teams, teamRights.grant), err
}

func (a *API) collaborators(ctx context.Context, repo forge.Repo) ([]forge.Reader, error) {
	people, err := a.people(ctx, repoPath(repo)+"/collaborators")
	if err != nil {
		return nil, err
	}
	var readers []forge.Reader
	for _, p := range people {
		rights, err := rest.Get[teamRights](ctx, a.client, repoPath(repo)+rest.Path("/collaborators/%s/permission", p.Login))
		// Only a repository's administrators may ask who else is one.
		if err != nil && !rest.Is(err, rest.Forbidden, rest.Missing) {
			return nil, err
		}
		readers = append(readers, forge.Reader{Person: p, Rights: forge.FullRights(administers(rights.Permission))})
	}
	return readers, nil
}

// Reader implements forge.Asker, for someone who is not a collaborator. Gitea's own answer
// about one person says "none" for the members of many teams, so this looks at the lists.
func (a *API) Reader(ctx context.Context, repo forge.Repo, person forge.Person) (forge.Reader, error) {
	teams, err := a.repoTeams(ctx, repo)
	if err != nil {
		return forge.Reader{}, rest.UnlessUnavailable(err)
	}
	var reader forge.Reader
	for _, team := range teams {
		member, err := a.findMember(ctx, teamMembersPath(team.ID), person)
		if err != nil {
			return forge.Reader{}, err
		}
		if member.ID != 0 {
			reader = forge.Reader{Person: member.person(), Rights: reader.With(team.Rights)}
		}
	}
	if repo.MemberAccess != forge.OpenToMembers {
		return reader, nil
	}
	member, err := a.findMember(ctx, rest.Path("/orgs/%s/members", repo.Owner()), person)
	if member.ID != 0 && !member.IsRestricted {
		reader = forge.Reader{Person: member.person(), Rights: reader.With(forge.FullRights(false))}
	}
	return reader, err
}

// findMember gives the zero user if the list lacks the person, or the token may not read it.
func (a *API) findMember(ctx context.Context, path string, person forge.Person) (user, error) {
	members, isRead := a.members[path]
	if !isRead {
		var err error
		if members, err = a.users(ctx, path); rest.UnlessUnavailable(err) != nil {
			return user{}, err
		}
		a.members[path] = members
	}
	if i := slices.IndexFunc(members, func(u user) bool { return person.Is(u.person()) }); i >= 0 {
		return members[i], nil
	}
	return user{}, nil
}
