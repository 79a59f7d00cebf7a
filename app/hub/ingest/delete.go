package ingest

import (
	"time"

	"belfry/app/model"
	"belfry/db"
)

// For this long a deletion is remembered, so that a late or redelivered
// payload does not bring back what was deleted.
const deletionMemory = 30 * 24 * time.Hour

func (a *changeApplier) isDeleted() (bool, error) {
	return a.tx.DeletedSince(a.ctx, db.DeletedSinceParams{
		ConnectionID: a.resolver.connection.ID, ForgeID: a.change.Repo.ID, Since: a.At,
		Kind: int64(a.change.Thread.Kind), Number: a.change.Thread.Number,
	})
}

func (a *changeApplier) rememberDeletion(at model.Time) error {
	if err := a.tx.PruneDeletions(a.ctx, a.tx.Now); err != nil {
		return err
	}
	return a.tx.NoteDeletion(a.ctx, db.NoteDeletionParams{
		ConnectionID: a.resolver.connection.ID, ForgeID: a.change.Repo.ID,
		Kind: int64(a.change.Thread.Kind), Number: a.change.Thread.Number,
		DeletedAt: at, ExpiresAt: a.tx.Now.Add(deletionMemory),
	})
}

func (a *changeApplier) deleteRepo() error {
	repo, err := db.OrZero(a.tx.RepoOnForge(a.ctx, a.resolver.connection.ID, a.change.Repo.ID))
	if err != nil {
		return err
	}
	if err := a.tx.DeleteRepo(a.ctx, repo.ID); err != nil {
		return err
	}
	return a.rememberDeletion(a.At)
}

func (a *changeApplier) deleteThread(repo model.Repo) error {
	thread, err := db.OrZero(a.tx.ThreadByNumber(a.ctx, repo.ID, a.change.Thread.Kind, a.change.Thread.Number))
	if err != nil {
		return err
	}
	// A release that is made again from its tag may have the same id and dates.
	if err := a.tx.DeleteThread(a.ctx, thread.ID); err != nil || a.change.Thread.Kind == model.Release {
		return err
	}
	return a.rememberDeletion(max(a.At, thread.UpdatedAt))
}
