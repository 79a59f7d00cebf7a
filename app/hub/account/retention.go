package account

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// PruneCredentials deletes the sessions and links that have expired. They are few, so there is never more.
func (s *Accounts) PruneCredentials(ctx context.Context) (more bool, err error) {
	return false, s.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.PruneSessions(ctx, tx.Now); err != nil {
			return fmt.Errorf("prune sessions: %w", err)
		}
		return model.Wrap(tx.PruneLinks(ctx, tx.Now), "prune one-time links")
	})
}
