package connection

import (
	"context"
	"fmt"
	"time"

	"belfry/app/model"
	"belfry/db"
)

const (
	pruneSlice       = 500
	threadPruneSlice = 50 // smaller, since deleting a thread also deletes all its rows

	// A thread is kept for this many retention periods, and so for longer than its history, so
	// that a late comment still reaches those who took part.
	threadRetentions = 2

	// For a repository that its forge says does not exist: how long administrators are warned, and when it is deleted.
	goneRepoWarning   = 24 * time.Hour
	goneRepoRetention = 30 * 24 * time.Hour
)

// PruneThreads deletes one slice of old check results and pushes, of forge threads that ended long
// ago, or of repositories that are gone. It reports whether more may be left.
func (f *Forges) PruneThreads(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, f.db, func(tx *db.Tx) (bool, error) {
		cutoff := tx.Now.Add(-f.cfg.HistoryRetention)
		checks, err := tx.PruneChecks(ctx, cutoff, pruneSlice)
		if err != nil {
			return false, fmt.Errorf("delete old check results: %w", err)
		}
		pushes, err := tx.PrunePushes(ctx, cutoff, pruneSlice)
		if err != nil {
			return false, fmt.Errorf("delete old pushes: %w", err)
		}
		gone, err := db.OrZero(tx.LongGoneRepo(ctx, goneRepoRetention.Milliseconds()))
		if err != nil {
			return false, fmt.Errorf("look for a repository that is gone: %w", err)
		}
		if gone != 0 {
			return true, model.Wrap(tx.DeleteRepo(ctx, gone), "delete repository %d, which is gone", gone)
		}
		if checks == pruneSlice || pushes == pruneSlice {
			return true, nil
		}
		threadCutoff := tx.Now - threadRetentions*(tx.Now-cutoff)
		repos, err := tx.PruneForgeThreads(ctx, threadCutoff, threadPruneSlice)
		if err != nil {
			return false, fmt.Errorf("delete old forge threads: %w", err)
		}
		for _, repo := range repos {
			if err := tx.SetRepoPruned(ctx, repo, threadCutoff); err != nil {
				return false, fmt.Errorf("mark repository %d as pruned: %w", repo, err)
			}
		}
		return len(repos) == threadPruneSlice, nil
	})
}
