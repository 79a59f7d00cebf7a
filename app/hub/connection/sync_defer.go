package connection

import (
	"context"
	"encoding/json"
	"fmt"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// deferIfUnsure stores the changes to one thread until a partial sync has run, if the stored lists
// of readers and team members may be too old to say who should be notified. digest is the hash
// of the webhook that brought the changes, or nil if a catch-up found them.
func deferIfUnsure(ctx context.Context, tx *db.Tx, connection model.Connection, changes []forge.Change, digest []byte) (isDeferred bool, err error) {
	if !connection.HasToken || len(changes) == 0 {
		return false, nil
	}
	repo, thread := changes[0].Repo, changes[0].Thread
	if changes[0].Action == forge.RepoDeleted {
		return false, model.Wrap(tx.DeleteDeferredOfRepo(ctx, connection.ID, repo.ID), "drop the deferred changes of forge repository %d", repo.ID)
	}
	n, err := needOf(ctx, tx.Queries, connection.ID, changes)
	if err != nil {
		return false, err
	}
	// The changes to a thread are applied in order, so these wait if earlier ones do.
	hasEarlier, err := tx.HasDeferredChange(ctx, connection.ID, repo.ID, thread.Number)
	if err != nil {
		return false, fmt.Errorf("look for deferred changes in %s: %w", repo.FullName, err)
	}
	if !n.isRequired() && !n.namesTeam && !n.isSkipped && !hasEarlier {
		return false, nil
	}
	return true, deferChanges(ctx, tx, connection.ID, changes, digest, !n.isRequired())
}

// deferChanges stores changes, and requests the sync that will release them.
func deferChanges(ctx context.Context, tx *db.Tx, connection model.ConnectionID, changes []forge.Change, digest []byte, isOptional bool) error {
	repo, thread := changes[0].Repo, changes[0].Thread
	keeping, err := tx.ExcerptKeeping(ctx, connection)
	if err != nil {
		return fmt.Errorf("check whether connection %d keeps excerpts: %w", connection, err)
	}
	if !keeping.IsKeepingExcerpts { // That may have been turned off since they were cut.
		changes = forge.WithoutExcerpts(changes)
	}
	if changes[0].Action == forge.CommentDeleted {
		if err := eraseDeferredComment(ctx, tx, connection, changes[0]); err != nil {
			return err
		}
	}
	encoded, err := json.Marshal(changes)
	if err != nil {
		return fmt.Errorf("encode the changes in %s: %w", repo.FullName, err)
	}
	err = tx.DeferChanges(ctx, db.DeferChangesParams{
		ConnectionID: connection, ForgeID: repo.ID, Number: thread.Number, Changes: encoded, Digest: digest, CreatedAt: tx.Now,
		HasExcerpts: keeping.IsKeepingExcerpts, Erasures: keeping.Erasures, IsOptional: isOptional,
	})
	if err != nil {
		return fmt.Errorf("defer the changes in %s: %w", repo.FullName, err)
	}
	return requestPartialSync(ctx, tx, connection)
}
