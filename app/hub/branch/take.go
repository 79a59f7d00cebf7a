package branch

import (
	"context"
	"fmt"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// TakeBranch shows everyone that a reader is on a failing branch, and subscribes them. From is the login
// of whoever they saw on it, if anyone. It is refused if someone else has taken it without their seeing that.
func (b *Branches) TakeBranch(ctx context.Context, user model.User, ref access.ThreadRef, from string) error {
	return b.db.Write(ctx, func(tx *db.Tx) error {
		build, red, err := redBranchAt(ctx, tx, user, ref)
		if err != nil || red.TakerID == user.ID {
			return err
		}
		if red.ThreadID == 0 {
			return model.Refuse(model.KindInvalid, "this failure of %s is over, so there is nothing to take", build.Ref)
		}
		taker, err := tx.Taker(ctx, build)
		if err != nil {
			return fmt.Errorf("read who is on thread %d: %w", build.ID, err)
		}
		if taker.ID != 0 && !strings.EqualFold(taker.Login, strings.TrimSpace(from)) {
			return model.Refuse(model.KindInvalid, "%s is on it already", taker.Login)
		}
		a := b.activity.Begin(ctx, tx, user.Person())
		if err := a.Subscribe(build, a.Actor.ID, model.ReasonWatching); err != nil {
			return err
		}
		red.TakerID, red.TakenAt = user.ID, tx.Now
		return a.SaveRedBranch(red)
	})
}

// ReleaseBranch ends someone's being on a failing branch. The time until a team is told then begins again.
func (b *Branches) ReleaseBranch(ctx context.Context, user model.User, ref access.ThreadRef) error {
	return b.db.Write(ctx, func(tx *db.Tx) error {
		_, red, err := redBranchAt(ctx, tx, user, ref)
		if err != nil || red.TakerID != user.ID {
			return err
		}
		red.TakerID, red.TakenAt, red.UntakenAt = 0, 0, tx.Now
		return b.activity.Begin(ctx, tx, user.Person()).SaveRedBranch(red)
	})
}

// redBranchAt finds a build's thread for someone who may read it. The row is zero if the thread is closed.
func redBranchAt(ctx context.Context, tx *db.Tx, user model.User, ref access.ThreadRef) (model.Thread, db.RedBranch, error) {
	ref.Kind = model.Build
	build, err := access.ThreadAt(ctx, tx.Queries, user, ref)
	if err != nil || build.State != model.Open {
		return build, db.RedBranch{}, err
	}
	red, err := tx.RedBranchOf(ctx, build.Repo.ID)
	return build, red, model.Wrap(err, "read the failing branch of %s", build.Repo.FullName)
}
