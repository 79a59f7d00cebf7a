package local

import (
	"context"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// DeleteComment deletes a comment on any thread of a local repository. A writer may, and so may its author.
func (l *Local) DeleteComment(ctx context.Context, actor model.Actor, slug string, id int64) error {
	_, err := inRepo(ctx, l, actor, slug, model.Read, func(a action, repo model.Repo) (thread model.Thread, err error) {
		comment, err := a.tx.CommentByID(ctx, id)
		if err != nil {
			return thread, db.OrNotFound(err, "comment")
		}
		thread, err = access.ThreadFor(ctx, a.tx.Queries, actor.User, comment.ThreadID)
		if err != nil && model.KindOf(err) != model.KindNotFound {
			return thread, err
		}
		if thread.Repo.ID != repo.ID {
			return thread, model.NotFound("comment")
		}
		if err := a.requireOwnOrWrite(actor.User, repo, comment.AuthorID); err != nil {
			return thread, err
		}
		return thread, a.DeleteLocalComment(thread, id)
	})
	return err
}
