package connection

import (
	"context"
	"errors"

	"belfry/db"
)

const (
	pruneSlice       = 500
	threadPruneSlice = 50 // few, since each takes its rows along

	// A thread outlives its history, so that a late comment still reaches those who took part.
	threadRetentions = 2
)

// PruneThreads deletes one slice of the old check results, of the forges' threads
// that ended long ago, and the notices that were dismissed long ago.
func (f *Forges) PruneThreads(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, f.db, func(tx *db.Tx) (bool, error) {
		old := tx.Now.Add(-f.cfg.HistoryRetention)
		if checks, err := tx.PruneChecks(ctx, old, pruneSlice); err != nil || checks == pruneSlice {
			return true, err
		}
		ancient := tx.Now - threadRetentions*(tx.Now-old)
		repos, err := tx.PruneForgeThreads(ctx, ancient, threadPruneSlice)
		for _, repo := range repos {
			err = errors.Join(err, tx.SetRepoPruned(ctx, repo, ancient))
		}
		return len(repos) == threadPruneSlice, errors.Join(err, tx.PruneNotices(ctx, old))
	})
}
