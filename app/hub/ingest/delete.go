package ingest

import (
	"fmt"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// A deletion is remembered for this long, so that a late or redelivered change does not
// create the repository or the thread again.
const deletionRetention = 30 * 24 * time.Hour

// wasDeletedSince tells whether the change's repository or thread was deleted at or after the
// time of the change.
func (a *changeApplier) wasDeletedSince() (bool, error) {
	isDeleted, err := a.tx.DeletedSince(a.ctx, db.DeletedSinceParams{
		ConnectionID: a.resolver.connection.ID, ForgeID: a.change.Repo.ID, Since: a.At,
		Kind: int64(a.change.Thread.Kind), Number: a.change.Thread.Number,
	})
	return isDeleted, model.Wrap(err, "look for a deletion in forge repository %d", a.change.Repo.ID)
}

// rememberDeletion records that the change's thread was deleted or, if the change has no
// thread, its whole repository.
func (a *changeApplier) rememberDeletion(at model.Time) error {
	if err := a.tx.PruneDeletions(a.ctx, a.tx.Now); err != nil {
		return fmt.Errorf("prune expired deletions: %w", err)
	}
	err := a.tx.SaveForgeDeletion(a.ctx, db.SaveForgeDeletionParams{
		ConnectionID: a.resolver.connection.ID, ForgeID: a.change.Repo.ID,
		Kind: int64(a.change.Thread.Kind), Number: a.change.Thread.Number,
		DeletedAt: at, ExpiresAt: a.tx.Now.Add(deletionRetention),
	})
	return model.Wrap(err, "record a deletion in forge repository %d", a.change.Repo.ID)
}

// deleteRepo remembers the deletion even of a repository that Belfry does not have, because
// the changes that would create it may still be on their way. deleteThread does likewise.
func (a *changeApplier) deleteRepo() error {
	repo, err := db.OrZero(a.tx.RepoOnForge(a.ctx, a.resolver.connection.ID, a.change.Repo.ID))
	if err != nil {
		return fmt.Errorf("read forge repository %d: %w", a.change.Repo.ID, err)
	}
	if repo.ID != 0 {
		if err := a.tx.DeleteRepo(a.ctx, repo.ID); err != nil {
			return fmt.Errorf("delete the repository %s: %w", repo.FullName, err)
		}
	}
	return a.rememberDeletion(a.At)
}

func (a *changeApplier) deleteThread(repo model.Repo) error {
	described := a.change.Thread
	thread, err := db.OrZero(a.tx.ThreadByNumber(a.ctx, repo.ID, described.Kind, described.Number))
	if err != nil {
		return fmt.Errorf("read %s %d of %s: %w", described.Kind, described.Number, repo.FullName, err)
	}
	if err := a.tx.DeleteThread(a.ctx, thread.ID); err != nil {
		return fmt.Errorf("delete thread %d: %w", thread.ID, err)
	}
	// A release that is made again from the same tag may have the id and the dates of the
	// deleted one. If the deletion were remembered, the new release would be ignored.
	if described.Kind == model.Release {
		return nil
	}
	// The deletion's own date may be earlier than that of a change that was already applied.
	// The later date is recorded, so that a redelivery of that change is ignored too.
	return a.rememberDeletion(max(a.At, thread.UpdatedAt))
}
