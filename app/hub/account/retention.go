package account

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// PruneCredentials deletes the sessions, links and idempotency keys that have
// expired, and tells whether there may be more.
func (s *Accounts) PruneCredentials(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (bool, error) {
		keys, err := tx.PruneIdempotencyKeys(ctx, tx.Now)
		if err != nil {
			return false, fmt.Errorf("prune idempotency keys: %w", err)
		}
		more := keys > 0
		if err := tx.PruneSessions(ctx, tx.Now); err != nil {
			return more, fmt.Errorf("prune sessions: %w", err)
		}
		return more, model.Wrap(tx.PruneLinks(ctx, tx.Now), "prune one-time links")
	})
}
