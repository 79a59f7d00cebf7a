package local

import (
	"context"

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

// inRepo runs an action in a local repository, if the actor holds at least the permission.
func inRepo[T any](ctx context.Context, l *Local, actor model.Actor, slug string, need model.Permission, do func(action, model.Repo) (T, error)) (T, error) {
	return runOnce(ctx, l, actor, func(a action) (none T, err error) {
		repo, err := localRepoFor(ctx, a.tx, actor.User, slug, need)
		if err != nil {
			return none, err
		}
		return do(a, repo)
	})
}

// onThread runs an action on a local thread, if the actor has the given right and the thread is of one of the kinds.
func onThread[T any](
	ctx context.Context, l *Local, actor model.Actor, ref access.ThreadRef, right threadRight, kinds model.ThreadKinds, do func(action, model.Thread) (T, error),
) (T, error) {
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
		if err := checkKind(thread.Kind, kinds); err != nil {
			return none, err
		}
		return do(a, thread)
	})
}

// requireOwnOrWrite refuses a user who is neither the author of a comment or review nor a writer.
func (a action) requireOwnOrWrite(user model.User, repo model.Repo, author model.PersonID) error {
	if author == a.Actor.ID {
		return nil
	}
	return access.Require(a.ctx, a.tx.Queries, user, repo.ID, model.Write)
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
