package local

import (
	"fmt"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// checkNameCount refuses a field that lists too many names.
func checkNameCount(field string, names []string) error {
	if len(names) > model.MaxMentions {
		return model.Invalid(field, "lists %d names; the limit is %d", len(names), model.MaxMentions)
	}
	return nil
}

func noAccount(field, login string) error {
	return model.Invalid(field, "there is no account %s", model.Quote(login))
}

// readersNamed finds the accounts that a field of a request lists, who will be notified of the
// thread. It refuses anyone who may not read it.
func (a action) readersNamed(thread model.Thread, field string, logins []string) ([]model.Person, error) {
	if err := checkNameCount(field, logins); err != nil {
		return nil, err
	}
	people := make([]model.Person, len(logins))
	for i, login := range logins {
		user, err := access.UserNamed(a.ctx, a.tx.Queries, login)
		if model.KindOf(err) == model.KindNotFound {
			return nil, noAccount(field, login)
		}
		if err != nil {
			return nil, err
		}
		reads, err := access.MayRead(a.ctx, a.tx.Queries, user.ID, thread.ID)
		if err != nil {
			return nil, err
		}
		if !reads {
			return nil, model.Invalid(field, "%s cannot read %s", user.Login, thread.Repo.FullName)
		}
		people[i] = user.Person()
	}
	return people, nil
}

// peopleToRemove finds those whom a request takes off a thread. It includes deleted accounts, which stay
// listed there until someone removes them.
func (a action) peopleToRemove(field string, logins []string) (people []model.PersonID, err error) {
	if err := checkNameCount(field, logins); err != nil {
		return nil, err
	}
	for _, login := range logins {
		named, err := a.tx.LocalPeopleNamed(a.ctx, input.BareName(login))
		if err != nil {
			return nil, fmt.Errorf("find the people named %q: %w", login, err)
		}
		if len(named) == 0 {
			return nil, noAccount(field, login)
		}
		people = append(people, named...)
	}
	return people, nil
}

// teamsNamed finds teams of the repository's organization, written as api or as acme/api.
func (a action) teamsNamed(repo model.Repo, field string, names []string) ([]model.Team, error) {
	if err := checkNameCount(field, names); err != nil {
		return nil, err
	}
	teams := make([]model.Team, len(names))
	for i, name := range names {
		name = input.BareName(name)
		if org, team, ok := strings.Cut(name, "/"); ok && strings.EqualFold(org, repo.OrgSlug()) {
			name = team
		}
		row, err := a.tx.TeamByName(a.ctx, repo.OrgID, name)
		if db.Missing(err) {
			return nil, model.Invalid(field, "%s has no team %s", repo.OrgSlug(), model.Quote(name))
		}
		if err != nil {
			return nil, fmt.Errorf("read the team %q of %s: %w", name, repo.OrgSlug(), err)
		}
		teams[i] = model.Team(row)
	}
	return teams, nil
}
