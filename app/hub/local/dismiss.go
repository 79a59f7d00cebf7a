package local

import (
	"context"
	"fmt"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// DismissReview drops a reviewer's standing verdict on a local pull request. A writer may, and so may the reviewer.
func (l *Local) DismissReview(ctx context.Context, actor model.Actor, ref access.ThreadRef, id int64) (model.Thread, error) {
	return onThread(ctx, l, actor, ref, asReader, onlyPulls, func(a action, pull model.Thread) (model.Thread, error) {
		review, err := db.OrZero(a.tx.ReviewByID(ctx, id))
		if err != nil {
			return pull, fmt.Errorf("read review %d: %w", id, err)
		}
		if review.ThreadID != pull.ID {
			return pull, model.NotFound("review")
		}
		if err := a.requireOwnOrWrite(actor.User, pull.Repo, review.AuthorID); err != nil || review.IsDismissed {
			return pull, err
		}
		if err := a.checkVerdictStands(review); err != nil {
			return pull, err
		}
		reviewer, err := a.tx.Person(ctx, review.AuthorID)
		if err != nil {
			return pull, fmt.Errorf("read the author of review %d: %w", id, err)
		}
		if err := a.touch(&pull); err != nil {
			return pull, err
		}
		return pull, a.DismissReview(pull, reviewer, review.CreatedAt)
	})
}

func (a action) checkVerdictStands(review db.Review) error {
	if review.Verdict == model.Commented {
		return model.Refuse(model.KindInvalid, "this review only comments, so it has no verdict to dismiss")
	}
	verdicts, err := a.tx.VerdictsOf(a.ctx, review.ThreadID, review.AuthorID)
	if err != nil {
		return fmt.Errorf("list the verdicts of person %d on thread %d: %w", review.AuthorID, review.ThreadID, err)
	}
	if len(verdicts) == 0 || verdicts[len(verdicts)-1].ID != review.ID {
		return model.Refuse(model.KindInvalid, "a later review by the same person has replaced this one")
	}
	return nil
}
