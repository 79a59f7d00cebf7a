package access

import (
	"cmp"
	"context"

	"belfry/app/model"
	"belfry/db"
)

// ThreadRef names a thread as an address does.
type ThreadRef struct {
	Repo   string // the slug
	Kind   model.ThreadKind
	Number int64
}

// Thread finds a thread for someone who may read it. As on GitHub, an issue's
// address also leads to the pull request with that number.
func (s *Access) Thread(ctx context.Context, user model.User, ref ThreadRef) (model.Thread, error) {
	return ThreadAt(ctx, s.db.Queries, user, ref)
}

// ThreadByID is Thread by id.
func (s *Access) ThreadByID(ctx context.Context, user model.User, id model.ThreadID) (model.Thread, error) {
	return ThreadFor(ctx, s.db.Queries, user, id)
}

// ThreadAt is Access.Thread for use in a transaction.
func ThreadAt(ctx context.Context, q *db.Queries, user model.User, ref ThreadRef) (model.Thread, error) {
	repo, err := q.RepoBySlug(ctx, ref.Repo)
	if err != nil {
		return model.Thread{}, db.OrNotFound(err, "thread")
	}
	row, err := q.ThreadByNumber(ctx, repo.ID, ref.Kind, ref.Number)
	if db.Missing(err) && ref.Kind == model.Issue {
		row, err = q.ThreadByNumber(ctx, repo.ID, model.Pull, ref.Number)
	}
	if err != nil {
		return model.Thread{}, db.OrNotFound(err, "thread")
	}
	return ifReadable(ctx, q, user, row.Model(model.Repo(repo)))
}

// ThreadFor is Access.ThreadByID for use in a transaction.
func ThreadFor(ctx context.Context, q *db.Queries, user model.User, id model.ThreadID) (model.Thread, error) {
	thread, err := q.Thread(ctx, id)
	if err != nil {
		return model.Thread{}, db.OrNotFound(err, "thread")
	}
	return ifReadable(ctx, q, user, thread)
}

// ifReadable keeps a thread from those who may not read it, and a draft release from all but writers.
func ifReadable(ctx context.Context, q *db.Queries, user model.User, thread model.Thread) (model.Thread, error) {
	ok, err := q.ReadsThread(ctx, thread.ID, user.ID)
	if ok && thread.Kind == model.Release && thread.IsDraft {
		var held model.Permission
		held, err = PermissionIn(ctx, q, user, thread.Repo.ID)
		ok = held >= model.Write
	}
	if err != nil || !ok {
		return model.Thread{}, cmp.Or(err, model.NotFound("thread"))
	}
	return thread, nil
}
