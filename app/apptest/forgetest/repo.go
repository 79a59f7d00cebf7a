package forgetest

import (
	"maps"
	"slices"
)

// Repo is a repository. Its organization's owner and teams may read it, and whoever is granted a role.
type Repo struct {
	ID int64

	org       *Org
	name      string
	isPrivate bool
	roles     map[string]Role
	watchers  []string

	// The lists are oldest first.
	lastNumber  int64
	threads     []*Thread
	pushes      []*push
	workflows   map[string]int64 // their ids
	releases    []*release
	discussions []*Discussion
	alerts      []*Alert
	deployments []*Deployment
}

// Repo makes a repository.
func (o *Org) Repo(name string, isPrivate bool) *Repo {
	defer o.f.lock()()
	repo := &Repo{ID: o.f.nextID(), org: o, name: name, isPrivate: isPrivate, roles: map[string]Role{}, workflows: map[string]int64{}}
	repo.push(o.owner, DefaultBranch, "Initial commit")
	o.f.repos = append(o.f.repos, repo)
	return repo
}

func (o *Org) repos() []*Repo {
	return filter(o.f.shownRepos(), func(r *Repo) bool { return r.org == o })
}

// Grant gives people a role.
func (r *Repo) Grant(role Role, logins ...string) {
	r.org.change(func() {
		for _, login := range logins {
			r.roles[login] = role
		}
	})
}

// Revoke takes away what Grant gave.
func (r *Repo) Revoke(login string) { r.org.change(func() { delete(r.roles, login) }) }

// Watch sets who watches the repository on the forge.
func (r *Repo) Watch(logins ...string) {
	defer r.org.f.lock()()
	r.watchers = logins
}

// Rename gives the repository another name.
func (r *Repo) Rename(name string) { r.org.change(func() { r.name = name }) }

// MakePrivate hides the repository from the public without a word.
func (r *Repo) MakePrivate() {
	defer r.org.f.lock()()
	r.isPrivate = true
}

// MakePublic shows the repository to everyone without a word.
func (r *Repo) MakePublic() {
	defer r.org.f.lock()()
	r.isPrivate = false
}

// Delete removes the repository without a word.
func (r *Repo) Delete() { r.org.f.Unheard(func() { r.DeleteAs(r.org.owner) }) }

type repoDeletion struct{ actor string }

func (repoDeletion) feature() Feature { return RepoDeletion }

// DeleteAs removes the repository, and tells the hooks.
func (r *Repo) DeleteAs(actor string) {
	r.tell(func() []news {
		r.org.f.repos = filter(r.org.f.repos, func(other *Repo) bool { return other != r })
		return []news{repoDeletion{actor}}
	})
}

// Restore brings a deleted repository back as it was, without a word.
func (r *Repo) Restore() {
	defer r.org.f.lock()()
	r.org.f.repos = append(r.org.f.repos, r)
}

func (r *Repo) fullName() string { return r.org.name + "/" + r.name }

func (r *Repo) url() string { return r.org.f.URL + "/" + r.fullName() }

// roleOf is someone's role, by whatever way, or zero.
func (r *Repo) roleOf(login string) Role {
	switch {
	case login == r.org.owner:
		return owner
	case slices.ContainsFunc(r.org.teams, func(t *team) bool { return slices.Contains(t.members, login) }):
		return max(r.roles[login], Member)
	default:
		return r.roles[login]
	}
}

func (r *Repo) isReadableBy(login string) bool { return !r.isPrivate || r.roleOf(login) != 0 }

// readerLogins lists everyone who has a role.
func (r *Repo) readerLogins() []string {
	logins := append(slices.Collect(maps.Keys(r.roles)), r.org.owner)
	for _, t := range r.org.teams {
		logins = append(logins, t.members...)
	}
	slices.Sort(logins)
	return slices.Compact(logins)
}

func (r *Repo) readers(render func(string, Role) object) []object {
	return each(r.readerLogins(), func(login string) object { return render(login, r.roleOf(login)) })
}
