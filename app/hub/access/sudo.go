package access

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

type sudoKey struct{}

// UnderSudo marks a request in which an administrator acts as someone else.
func UnderSudo(ctx context.Context) context.Context { return context.WithValue(ctx, sudoKey{}, true) }

// MayUseOwnToken tells whether what a request does may be done on a forge too, in the person's name.
func MayUseOwnToken(ctx context.Context) bool { return ctx.Value(sudoKey{}) == nil }

// MarkOnForge queues a mark for the person's own token, unless someone else acts as them.
func MarkOnForge(ctx context.Context, tx *db.Tx, user model.UserID, mark model.Mark, thread model.ThreadID) error {
	if !MayUseOwnToken(ctx) {
		return nil
	}
	return model.Wrap(tx.QueueMark(ctx, user, mark, thread), "queue the mark %q on thread %d", mark, thread)
}
