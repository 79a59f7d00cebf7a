package personal

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

const (
	leftoverSlice = 50 // small, since deleting a thread also deletes all its rows
	pruneSlice    = 500
)

// DeleteLeftovers deletes one slice of what tokens brought, and no longer give access to.
func (s *Tokens) DeleteLeftovers(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *db.Tx) error { return s.deleteLeftovers(ctx, tx) })
}

// deleteLeftovers leaves what does not fit in one slice to the queue.
func (s *Tokens) deleteLeftovers(ctx context.Context, tx *db.Tx) error {
	leftovers, err := tx.TokenLeftovers(ctx, leftoverSlice)
	if err != nil {
		return fmt.Errorf("list the leftovers of own tokens: %w", err)
	}
	for _, leftover := range leftovers {
		if err := deleteLeftover(ctx, tx, leftover); err != nil {
			return err
		}
		s.nudge(tx, leftover.UserID)
	}
	if len(leftovers) == leftoverSlice {
		return model.Wrap(tx.Schedule(db.LeftoverQueue, 0, tx.Now), "schedule the deletion of leftovers")
	}
	if err := tx.DeleteUnheldRepos(ctx); err != nil {
		return fmt.Errorf("delete the repositories that no token holds: %w", err)
	}
	if err := tx.DeleteUnheldTeams(ctx); err != nil {
		return fmt.Errorf("delete the teams that no token holds: %w", err)
	}
	return model.Wrap(tx.DeleteUnheldOrgs(ctx), "delete the organizations that no token holds")
}

func deleteLeftover(ctx context.Context, tx *db.Tx, leftover db.TokenLeftoversRow) error {
	if err := tx.DeleteTokenLeftover(ctx, leftover.ThreadID, leftover.UserID); err != nil || leftover.IsBack {
		return model.Wrap(err, "delete the leftover of thread %d", leftover.ThreadID)
	}
	if deleted, err := tx.DeleteUnheldThread(ctx, leftover.ThreadID); err != nil || deleted > 0 {
		return model.Wrap(err, "delete thread %d, which no token holds", leftover.ThreadID)
	}
	return model.Wrap(tx.WithdrawOwnEvents(ctx, leftover.ThreadID, leftover.UserID), "delete what a token brought to thread %d", leftover.ThreadID)
}

// NextLeftovers is a time in the past if there are leftovers, and otherwise zero.
func NextLeftovers(ctx context.Context, q *db.Queries) (model.Time, error) {
	if hasAny, err := q.HasTokenLeftovers(ctx); err != nil || !hasAny {
		return 0, model.Wrap(err, "look for the leftovers of own tokens")
	}
	return model.LongAgo, nil
}

// PruneTokenThreads lets go of one slice of the threads that have been quiet for long. It reports whether more may be left.
func (s *Tokens) PruneTokenThreads(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (bool, error) {
		retention := s.cfg.HistoryRetention
		pruned, err := tx.PruneTokenThreads(ctx, tx.Now.Add(-retention), retention.Milliseconds(), pruneSlice)
		if err != nil {
			return false, fmt.Errorf("delete the old threads of own tokens: %w", err)
		}
		return pruned == pruneSlice, s.deleteLeftovers(ctx, tx)
	})
}

// nudge tells someone's open pages that their inbox has changed.
func (s *Tokens) nudge(tx *db.Tx, user model.UserID) {
	s.live.NudgeInboxes(tx, model.Recipient{UserID: user})
}
