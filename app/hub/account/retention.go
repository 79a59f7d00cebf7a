package account

import (
	"context"
	"errors"

	"belfry/db"
)

// PruneCredentials deletes the sessions, links and idempotency keys that have
// expired, and tells whether there may be more.
func (s *Accounts) PruneCredentials(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (bool, error) {
		keys, err := tx.PruneIdempotencyKeys(ctx, tx.Now)
		return keys > 0, errors.Join(err, tx.PruneSessions(ctx, tx.Now), tx.PruneLinks(ctx, tx.Now))
	})
}
