package gitlab

import (
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// GitLab's roles, by their access levels.
const (
	guest      = 10
	planner    = 15
	reporter   = 20
	maintainer = 40
	owner      = 50
)

type member struct {
	user
	State      string `json:"state"`
	Membership string `json:"membership_state"`
	Level      int    `json:"access_level"`
}

// members leaves out the blocked, those who await approval, and those with minimal access.
func (a *API) members(ctx context.Context, path string) ([]member, error) {
	members, err := rest.List[member](ctx, a.client, path)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(members, func(m member) bool {
		// A dormant account is "deactivated" until it next signs in, but is still a member.
		return m.State != "active" && m.State != "deactivated" || m.Membership == "awaiting" || m.Level < guest
	}), nil
}

// Org implements forge.API. The subgroups are its teams.
func (a *API) Org(ctx context.Context, name string) (forge.Org, error) {
	top, err := a.groupNamed(ctx, name)
	if err != nil {
		return forge.Org{}, err
	}
	org := forge.Org{ID: top.ID, Name: top.Path, Admins: []forge.Person{}}
	members, err := a.members(ctx, rest.Path("/groups/%d/members/all", top.ID))
	if err != nil {
		return org, err
	}
	org.Members = model.Map(members, member.person)
	for _, m := range members {
		if m.Level >= owner {
			org.Admins = append(org.Admins, m.person())
		}
	}
	org.Teams, err = a.subgroups(ctx, top)
	return org, err
}

// Teams implements forge.API.
func (a *API) Teams(ctx context.Context, org string) ([]forge.OrgTeam, error) {
	top, err := a.groupNamed(ctx, org)
	if err != nil {
		return nil, err
	}
	return a.subgroups(ctx, top)
}

func (a *API) subgroups(ctx context.Context, top group) ([]forge.OrgTeam, error) {
	subgroups, err := rest.List[group](ctx, a.client, rest.Path("/groups/%d/descendant_groups", top.ID))
	return forge.Map(subgroups, func(sub group) forge.OrgTeam { return forge.OrgTeam{Team: sub.teamOf(top)} }), err
}

// TeamMembers implements forge.API.
func (a *API) TeamMembers(ctx context.Context, _ string, team forge.Team) ([]forge.Person, error) {
	members, err := a.members(ctx, rest.Path("/groups/%d/members/all", team.ID))
	return forge.Map(members, member.person), err
}

// Watchers implements forge.API. GitLab does not list them.
func (*API) Watchers(context.Context, forge.Repo) ([]forge.Person, error) { return nil, nil }

// Access implements forge.API. It lists every member, since a project inherits from its groups and from any that are invited.
func (a *API) Access(ctx context.Context, repo forge.Repo, _ forge.KnownOrg) (forge.Access, error) {
	members, err := a.members(ctx, rest.Path("/projects/%d/members/all", repo.ID))
	if err != nil {
		return forge.Access{}, err
	}
	// A Planner reads merge requests, unless they are set to "Only Project Members".
	readsPulls := reporter
	if repo.MembersOnly != nil && !repo.MembersOnly.Has(model.Pull) {
		readsPulls = planner
	}
	return forge.Access{IsComplete: true, Others: forge.Map(members, func(m member) forge.Reader {
		kinds := model.AccessKinds
		if m.Level < readsPulls {
			kinds &^= model.ThreadKinds(model.Pull)
		}
		return forge.Reader{Person: m.person(), Rights: forge.Rights{Kinds: kinds, IsAdmin: m.Level >= maintainer, IsTrusted: m.Level >= planner}}
	})}, nil
}
