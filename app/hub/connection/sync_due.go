package connection

import (
	"context"
	"fmt"
	"strings"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// syncEvery is the time between full syncs, and so the longest that a change can go unnoticed
// if the forge sends no event for it.
const syncEvery = 15 * time.Minute

// syncDueAt is when the next full or partial sync is due, but not before a rate limit has ended.
func syncDueAt(s db.Sync) model.Time {
	return max(s.FullSyncAt.Earlier(s.PartialSyncAt), s.UnlimitedAt)
}

// changeSync updates a connection's sync state and schedules its lane. A connection without a
// token has no such state, and then it does nothing.
func changeSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID, change func(*db.Sync)) error {
	s, err := tx.SyncOf(ctx, connection)
	if db.Missing(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("read the sync state of connection %d: %w", connection, err)
	}
	change(&s)
	err = tx.SaveSync(ctx, db.SaveSyncParams{
		ConnectionID: connection, FullSyncAt: s.FullSyncAt, PartialSyncAt: s.PartialSyncAt, UnlimitedAt: s.UnlimitedAt, SyncedAt: s.SyncedAt,
		ForgeAt: s.ForgeAt, FailingAt: s.FailingAt, Failures: s.Failures, Error: s.Error, Gaps: s.Gaps, TokenExpiresAt: s.TokenExpiresAt,
	})
	if err != nil {
		return fmt.Errorf("save the sync state of connection %d: %w", connection, err)
	}
	return model.Wrap(tx.Schedule(db.ForgeQueue, int64(connection), syncDueAt(s)), "schedule the sync of connection %d", connection)
}

// requestFullSync makes a sync of the whole forge due now.
func requestFullSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID) error {
	return changeSync(ctx, tx, connection, func(s *db.Sync) { s.FullSyncAt = tx.Now })
}

// requestDeepSync makes a full sync due now whose catch-up reads all that a lost webhook could have told.
func requestDeepSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID) error {
	if err := tx.RequestDeepCatchUp(ctx, connection); err != nil {
		return fmt.Errorf("request a deep catch-up of connection %d: %w", connection, err)
	}
	return requestFullSync(ctx, tx, connection)
}

// requestPartialSync makes a sync due now that reads only the repositories which have deferred
// changes or need a catch-up.
func requestPartialSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID) error {
	return changeSync(ctx, tx, connection, func(s *db.Sync) { s.PartialSyncAt = tx.Now })
}

// restartSync starts syncing with a new token. It clears any wait for a rate limit, since the new
// token has a limit of its own.
func restartSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID) error {
	if err := tx.RestartSync(ctx, connection, tx.Now); err != nil {
		return fmt.Errorf("restart the sync of connection %d: %w", connection, err)
	}
	if err := tx.RetryPaths(ctx, connection); err != nil {
		return fmt.Errorf("retry the paths of connection %d: %w", connection, err)
	}
	return requestFullSync(ctx, tx, connection)
}

// WantAllSyncs makes a deep sync of every connection due now. It is called when Belfry starts,
// since any webhook may have been missed while it was down.
func (f *Forges) WantAllSyncs(ctx context.Context) error {
	return f.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.RequestAllDeepCatchUps(ctx); err != nil {
			return fmt.Errorf("request a deep catch-up of every connection: %w", err)
		}
		return model.Wrap(tx.WantAllSyncs(ctx, tx.Now), "request a sync of every connection")
	})
}

// DueSyncs lists the connections to sync now, and says when the next one is due.
func DueSyncs(ctx context.Context, q *db.Queries, now model.Time) (lanes []int64, next model.Time, err error) {
	syncs, err := q.Syncs(ctx)
	if err != nil {
		return nil, 0, fmt.Errorf("list the syncs: %w", err)
	}
	for _, s := range syncs {
		if at := syncDueAt(s); at <= now {
			lanes = append(lanes, int64(s.ConnectionID))
		} else {
			next = next.Earlier(at)
		}
	}
	return lanes, next, nil
}

// NextSync is when a connection is next due, if it has a token.
func NextSync(ctx context.Context, q *db.Queries, lane int64) (model.Time, error) {
	s, err := db.OrZero(q.SyncOf(ctx, model.ConnectionID(lane)))
	if err != nil {
		return 0, fmt.Errorf("read the sync state of connection %d: %w", lane, err)
	}
	return syncDueAt(s), nil
}

// SyncState is where a connection's sync stands.
func (f *Forges) SyncState(ctx context.Context, connection model.ConnectionID) (model.Sync, error) {
	s, err := db.OrZero(f.db.SyncOf(ctx, connection))
	if err != nil {
		return model.Sync{}, fmt.Errorf("read the sync state of connection %d: %w", connection, err)
	}
	counts, err := f.db.SyncCounts(ctx, connection)
	if err != nil {
		return model.Sync{}, fmt.Errorf("count what is synced of connection %d: %w", connection, err)
	}
	return model.Sync{
		SyncedAt: s.SyncedAt, NextAt: syncDueAt(s), Error: s.Error, Failures: int(s.Failures), TokenExpiresAt: s.TokenExpiresAt,
		Gaps:  strings.FieldsFunc(s.Gaps, func(r rune) bool { return r == '\n' }),
		Repos: int(counts.Repos), Readers: int(counts.Readers), Deferred: int(counts.Waiting),
	}, nil
}
