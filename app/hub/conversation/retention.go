package conversation

import (
	"context"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// recordRetention outlasts a key, and a draft that is left over a weekend.
const recordRetention = 7 * 24 * time.Hour

// PruneReplies deletes one slice of the old records of replies, and tells whether there may be more.
func (s *Conversations) PruneReplies(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (bool, error) {
		deleted, err := tx.PruneReplies(ctx, tx.Now.Add(-recordRetention))
		return deleted > 0, model.Wrap(err, "prune the records of replies")
	})
}
