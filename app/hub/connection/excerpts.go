package connection

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// deferredEraseSlice is smaller than pruneSlice, since a deferred change has to be decoded and written again.
const deferredEraseSlice = 50

// setKeepsExcerpts hides a connection's excerpts when they are turned off, and leaves erasing them to the queue.
// They stay hidden if they are turned on again, so neither that nor a restart can bring one back.
func setKeepsExcerpts(ctx context.Context, tx *db.Tx, connection db.Connection, isOn bool) error {
	if isOn == connection.IsKeepingExcerpts {
		return nil
	}
	if isOn {
		return model.Wrap(tx.StartKeepingExcerpts(ctx, connection.ID), "turn on the excerpts of %s", connection.Name)
	}
	if err := tx.StopKeepingExcerpts(ctx, connection.ID); err != nil {
		return fmt.Errorf("turn off the excerpts of %s: %w", connection.Name, err)
	}
	return model.Wrap(tx.Schedule(db.ErasureQueue, 0, tx.Now), "schedule the erasure of excerpts")
}

// NextErasure is a time in the past if excerpts wait to be erased, and otherwise zero.
func NextErasure(ctx context.Context, q *db.Queries) (model.Time, error) {
	if hasAny, err := q.HasExcerptsToErase(ctx); err != nil || !hasAny {
		return 0, model.Wrap(err, "look for excerpts to erase")
	}
	return model.LongAgo, nil
}

// EraseExcerpts erases one slice of the excerpts that were stored before their connection turned them off.
func (f *Forges) EraseExcerpts(ctx context.Context) error {
	return f.db.Write(ctx, func(tx *db.Tx) error {
		// Deleting rows moves their neighbours between pages, which leaves copies that SQLite does not overwrite. So all are emptied first.
		if emptied, err := tx.EmptyHiddenExcerpts(ctx, pruneSlice); err != nil || emptied > 0 {
			return model.Wrap(err, "empty the excerpts that are turned off")
		}
		if err := tx.DeleteHiddenExcerpts(ctx, pruneSlice); err != nil {
			return fmt.Errorf("delete the excerpts that are turned off: %w", err)
		}
		deferred, err := tx.DeferredChangesToErase(ctx, deferredEraseSlice)
		if err != nil {
			return fmt.Errorf("list the deferred changes with excerpts to erase: %w", err)
		}
		for _, row := range deferred {
			if err := eraseDeferredExcerpts(ctx, tx, row); err != nil {
				return err
			}
		}
		next, err := NextErasure(ctx, tx.Queries)
		if next == 0 {
			tx.EmptyLog()
		}
		return err
	})
}

// eraseDeferredComment erases the excerpts of the deferred changes to a comment whose deletion has to wait behind them.
func eraseDeferredComment(ctx context.Context, tx *db.Tx, connection model.ConnectionID, deletion forge.Change) error {
	rows, err := tx.DeferredWithExcerpts(ctx, connection, deletion.Repo.ID, deletion.Thread.Number)
	if err != nil {
		return fmt.Errorf("list the deferred changes in %s: %w", deletion.Repo.FullName, err)
	}
	for _, row := range rows {
		changes, err := decodeChanges(row)
		if err == nil && slices.ContainsFunc(changes, func(c forge.Change) bool { return c.Note.ID == deletion.Note.ID }) {
			err = eraseDeferredExcerpts(ctx, tx, row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func eraseDeferredExcerpts(ctx context.Context, tx *db.Tx, row db.DeferredChange) error {
	changes, err := decodeChanges(row)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(forge.WithoutExcerpts(changes))
	if err != nil {
		return fmt.Errorf("encode deferred change %d: %w", row.ID, err)
	}
	return model.Wrap(tx.SetDeferredWithoutExcerpts(ctx, encoded, row.ID), "erase the excerpts of deferred change %d", row.ID)
}

// PruneExcerpts erases one slice of the edits whose comment or description never came. It reports whether more may be left.
func (f *Forges) PruneExcerpts(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, f.db, func(tx *db.Tx) (bool, error) {
		erased, err := tx.EmptyExpiredExcerpts(ctx, tx.Now, pruneSlice)
		return erased == pruneSlice, model.Wrap(err, "erase the excerpts that have no event")
	})
}
