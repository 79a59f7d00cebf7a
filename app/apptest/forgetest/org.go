package forgetest

import (
	"net/http"
	"path"
	"slices"
	"strings"
)

// Role is what someone is in a repository.
type Role int

// The roles, by GitLab's access levels. Only GitLab has guests; elsewhere a Guest is a Member.
const (
	Guest      Role = 10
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
}

type team struct {
	id      int64
	name    string
	members []string
}

// Org makes an organization. Its owner owns Token too.
func (f *Forge) Org(name, owner string, members ...string) *Org {
	defer f.lock()()
	org := &Org{ID: f.nextID(), f: f, name: name, owner: owner, members: append([]string{owner}, members...)}
	f.orgs = append(f.orgs, org)
	return org
}

// change alters who belongs where, and tells the hooks if this forge does.
func (o *Org) change(alter func()) {
	o.f.act(o, func() []webhook {
		alter()
		return o.f.dialect.membershipWebhooks()
	})
}

// Join adds members.
func (o *Org) Join(logins ...string) { o.change(func() { o.join(logins) }) }

func (o *Org) join(logins []string) {
	for _, login := range logins {
		o.members = append(without(o.members, login), login)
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
	o.change(func() {
		o.members = without(o.members, login)
		for _, t := range o.teams {
			t.members = without(t.members, login)
		}
	})
}

// Rename gives the organization another name. The old one leads nowhere.
func (o *Org) Rename(name string) { o.change(func() { o.name = name }) }

func (f *Forge) findOrg(r *http.Request) *Org {
	return first(f.orgs, func(o *Org) bool { return strings.EqualFold(o.name, r.PathValue("org")) || isID(r, "org", o.ID) })
}

func (f *Forge) findRepo(r *http.Request) *Repo {
	return first(f.shownRepos(), func(repo *Repo) bool {
		return repo.fullName() == path.Join(r.PathValue("org"), r.PathValue("repo")) || isID(r, "repo", repo.ID)
	})
}

func (f *Forge) orgsOf(login string) []*Org {
	return filter(f.orgs, func(o *Org) bool { return slices.Contains(o.members, login) })
}
