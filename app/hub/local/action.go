package local

import (
	"context"
	"fmt"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

// action is an action of a Belfry account, with the transaction that it runs in.
type action struct {
	activity.Action
	ctx context.Context
	tx  *db.Tx
}

// threadRight is who may do an action on a local thread.
type threadRight int

const (
	asReader threadRight = iota
	asAuthorOrWriter
	asWriter
)

// onThread runs an action on a local thread, if the actor has the given right.
func onThread[T any](ctx context.Context, l *Local, actor model.Actor, ref access.ThreadRef, right threadRight, do func(action, model.Thread) (T, error)) (T, error) {
	return runOnce(ctx, l, actor, func(a action) (none T, err error) {
		thread, err := access.ThreadAt(ctx, a.tx.Queries, actor.User, ref)
		if err != nil {
			return none, err
		}
		if err := onlyLocal(thread.Repo.ConnectionID, thread.Repo.FullName); err != nil {
			return none, err
		}
		if right == asWriter || (right == asAuthorOrWriter && thread.AuthorID != a.Actor.ID) {
			if err := access.Require(ctx, a.tx.Queries, actor.User, thread.Repo.ID, model.Write); err != nil {
				return none, err
			}
		}
		return do(a, thread)
	})
}

// accountsNamed finds the accounts that a field of a request lists.
func (a action) accountsNamed(field string, logins []string) ([]model.Person, error) {
	if len(logins) > model.MaxMentions {
		return nil, model.Invalid(field, "lists %d names; the limit is %d", len(logins), model.MaxMentions)
	}
	people := make([]model.Person, len(logins))
	for i, login := range logins {
		user, err := access.UserNamed(a.ctx, a.tx.Queries, login)
		if model.KindOf(err) == model.KindNotFound {
			return nil, model.Invalid(field, "there is no account %s", model.Quote(login))
		}
		if err != nil {
			return nil, err
		}
		people[i] = user.Person()
	}
	return people, nil
}

// readersNamed is accountsNamed for people who will be notified of the thread. It refuses
// anyone who may not read it.
func (a action) readersNamed(thread model.Thread, field string, logins []string) ([]model.Person, error) {
	people, err := a.accountsNamed(field, logins)
	if err != nil {
		return nil, err
	}
	for _, person := range people {
		reads, err := a.tx.ReadsThread(a.ctx, thread.ID, person.UserID)
		if err != nil {
			return nil, fmt.Errorf("check whether user %d may read thread %d: %w", person.UserID, thread.ID, err)
		}
		if !reads {
			return nil, model.Invalid(field, "%s cannot read %s", person.Login, thread.Repo.FullName)
		}
	}
	return people, nil
}

// teamsNamed finds teams of the repository's organization, written as api or as acme/api.
func (a action) teamsNamed(repo model.Repo, field string, names []string) ([]model.Team, error) {
	if len(names) > model.MaxMentions {
		return nil, model.Invalid(field, "lists %d names; the limit is %d", len(names), model.MaxMentions)
	}
	teams := make([]model.Team, len(names))
	for i, name := range names {
		name = strings.TrimPrefix(strings.TrimSpace(name), "@")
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

// onlyLocal refuses a change to an organization or a repository that is on a connected forge.
func onlyLocal(connection model.ConnectionID, name string) error {
	if connection != 0 {
		return model.Refuse(model.KindInvalid, "%s lives on a connected forge: make this change there", name)
	}
	return nil
}

// touch stores a thread as changed just now.
func (a action) touch(thread *model.Thread) error {
	thread.UpdatedAt = max(thread.UpdatedAt, a.At)
	return a.Save(*thread)
}
