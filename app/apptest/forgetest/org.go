package forgetest

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Role is what someone is in a repository.
type Role int

// The roles, by GitLab's access levels. Only GitLab has guests and planners; elsewhere they are members.
const (
	Guest      Role = 10
	Planner    Role = 15
	Member     Role = 30
	Maintainer Role = 40
	owner      Role = 50
)

// Org is an organization or a top-level group.
type Org struct {
	ID int64

	f       *Forge
	name    string
	owner   string
	members []string
	teams   []*team
	isFree  bool // it is on GitLab's free plan
	// Only GitHub has these: a base permission of read, and people with a role that reads every repository.
	membersRead, hidesBase bool
	auditors               []string
}

type team struct {
	id      int64
	name    string
	members []string
	parent  *team
}

// Org makes an organization. Its owner owns Token too.
func (f *Forge) Org(name, owner string, members ...string) *Org {
	defer f.lock()()
	org := &Org{ID: f.nextID(), f: f, name: name, owner: owner, members: append([]string{owner}, members...)}
	f.orgs = append(f.orgs, org)
	return org
}

// accessChange is what was taken from what. For any other change it has at most the repository.
type accessChange struct {
	login string
	team  *team
	repo  *Repo
}

// change alters who belongs where, and tells the hooks if this forge does.
func (o *Org) change(alter func()) {
	o.tellOf(func() accessChange {
		alter()
		return accessChange{}
	})
}

func (o *Org) tellOf(alter func() accessChange) {
	o.f.act(o, func() []webhook { return o.f.dialect.membershipWebhooks(o, alter()) })
}

// LetMembersRead sets GitHub's base permission to read or to none, which sends no webhook.
func (o *Org) LetMembersRead(mayRead bool) {
	defer o.f.lock()()
	o.membersRead = mayRead
}

// HideBasePermission has GitHub answer as it does to the token of someone who is not an owner.
func (o *Org) HideBasePermission() {
	defer o.f.lock()()
	o.hidesBase = true
}

// SetAuditors gives people a role in a GitHub organization that reads every repository, which sends no webhook.
func (o *Org) SetAuditors(logins ...string) {
	defer o.f.lock()()
	o.auditors = logins
}

// Join adds members.
func (o *Org) Join(logins ...string) { o.change(func() { o.join(logins) }) }

func (o *Org) join(logins []string) {
	for _, login := range logins {
		if !slices.Contains(o.members, login) {
			o.members = append(o.members, login)
		}
	}
}

// Team makes a team (on GitLab, a subgroup), or sets its members.
func (o *Org) Team(name string, members ...string) {
	o.change(func() {
		if o.team(name) == nil {
			o.teams = append(o.teams, &team{id: o.f.nextID(), name: name})
		}
		o.team(name).members = members
		o.join(members)
	})
}

func (o *Org) team(name string) *team {
	return first(o.teams, func(t *team) bool { return t.name == name })
}

// Remove takes someone out of the organization and its teams.
func (o *Org) Remove(login string) {
	o.tellOf(func() accessChange {
		o.members = without(o.members, login)
		for _, t := range o.teams {
			t.members = without(t.members, login)
		}
		return accessChange{login: login}
	})
}

// RemoveFromTeam takes someone out of one team.
func (o *Org) RemoveFromTeam(name, login string) {
	o.tellOf(func() accessChange {
		o.team(name).members = without(o.team(name).members, login)
		return accessChange{login: login, team: o.team(name)}
	})
}

// TeamID is the number of a team.
func (o *Org) TeamID(name string) int64 {
	defer o.f.lock()()
	return o.team(name).id
}

// DeleteTeam deletes a team.
func (o *Org) DeleteTeam(name string) {
	o.tellOf(func() accessChange {
		deleted := o.team(name)
		o.teams = filter(o.teams, func(t *team) bool { return t != deleted })
		return accessChange{team: deleted}
	})
}

// Nest makes a team the child of another, whose members on GitHub then include its own.
func (o *Org) Nest(child, parent string) { o.change(func() { o.team(child).parent = o.team(parent) }) }

// membersOf includes those of the team's children.
func (o *Org) membersOf(t *team) []string {
	members := t.members
	for _, child := range o.teams {
		if child.parent == t {
			members = slices.Concat(members, filter(o.membersOf(child), func(login string) bool { return !slices.Contains(members, login) }))
		}
	}
	return members
}

// Rename gives the organization another name. The old one leads nowhere.
func (o *Org) Rename(name string) { o.change(func() { o.name = name }) }

func (f *Forge) findOrg(r *http.Request) *Org {
	return first(f.orgs, func(o *Org) bool { return strings.EqualFold(o.name, r.PathValue("org")) || isID(r, "org", o.ID) })
}

func (f *Forge) findRepo(r *http.Request) *Repo {
	org, name := r.PathValue("org"), r.PathValue("repo")
	id, _ := strconv.ParseInt(name, 10, 64)
	return first(f.repos, func(repo *Repo) bool {
		isNamed := org == "" && repo.fullName() == name || repo.name == name && repo.org.name == org
		return (repo.ID == id || isNamed) && f.showsRepo(repo)
	})
}

func (f *Forge) orgsOf(login string) []*Org {
	return filter(f.orgs, func(o *Org) bool { return slices.Contains(o.members, login) })
}
