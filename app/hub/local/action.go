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
