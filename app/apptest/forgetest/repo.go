package forgetest

import (
	"maps"
	"slices"

	"belfry/app/model"
)

// Repo is a repository. Its organization's owner and teams may read it, and whoever is granted a role.
type Repo struct {
	ID int64

	org       *Org
	name      string
	isPrivate bool
	roles     map[string]Role
	watchers  []string
	// onlyTeams, unless it is nil, names the teams that may read it.
	onlyTeams   []string
	isInternal  bool
	mergeAccess string // GitLab's merge_requests_access_level, if it is set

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
	r.org.tellOf(func() accessChange {
		for _, login := range logins {
			r.roles[login] = role
		}
		return accessChange{repo: r}
	})
}

// Revoke takes away what Grant gave.
func (r *Repo) Revoke(login string) {
	r.org.tellOf(func() accessChange {
		delete(r.roles, login)
		return accessChange{login: login, repo: r}
	})
}

// KeepToTeams lets only these teams read the repository, without a word.
func (r *Repo) KeepToTeams(names ...string) *Repo {
	defer r.org.f.lock()()
	r.onlyTeams = append([]string{}, names...)
	return r
}

// RemoveTeam takes a team's access away.
func (r *Repo) RemoveTeam(name string) {
	r.org.tellOf(func() accessChange {
		r.onlyTeams = without(model.Map(r.teams(), func(t *team) string { return t.name }), name)
		return accessChange{team: r.org.team(name), repo: r}
	})
}

func (r *Repo) teams() []*team {
	return filter(r.org.teams, func(t *team) bool { return r.onlyTeams == nil || slices.Contains(r.onlyTeams, t.name) })
}

// SetMergeAccess sets who may see a GitLab project's merge requests: "enabled" for all with access, or "private".
func (r *Repo) SetMergeAccess(level string) {
	defer r.org.f.lock()()
	r.mergeAccess = level
}

// SetInternal says whether a private repository on GitHub is open to all members, without a word.
func (r *Repo) SetInternal(isInternal bool) {
	defer r.org.f.lock()()
	r.isInternal = isInternal
}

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
	case (r.org.membersRead || r.isInternal) && slices.Contains(r.org.members, login), slices.Contains(r.org.auditors, login),
		slices.ContainsFunc(r.teams(), func(t *team) bool { return slices.Contains(r.org.membersOf(t), login) }):
		return max(r.roles[login], Member)
	default:
		return r.roles[login]
	}
}

func (r *Repo) isReadableBy(login string) bool { return !r.isPrivate || r.roleOf(login) != 0 }

// readerLogins lists everyone who has a role.
func (r *Repo) readerLogins() []string {
	logins := slices.Concat(slices.Collect(maps.Keys(r.roles)), []string{r.org.owner}, r.org.auditors)
	if r.org.membersRead || r.isInternal {
		logins = append(logins, r.org.members...)
	}
	for _, t := range r.teams() {
		logins = append(logins, r.org.membersOf(t)...)
	}
	slices.Sort(logins)
	return slices.Compact(logins)
}

func (r *Repo) readers(render func(string, Role) object) []object {
	return each(r.readerLogins(), func(login string) object { return render(login, r.roleOf(login)) })
}
