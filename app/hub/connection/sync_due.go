package connection

import (
	"context"
	"strings"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// syncEvery is how long a change on a forge that sends no event for it can go unnoticed.
const syncEvery = 15 * time.Minute

func syncDueAt(s db.Sync) model.Time {
	return max(s.FullSyncAt.Earlier(s.PartialSyncAt), s.UnlimitedAt)
}

// changeSync alters a connection's sync and schedules its lane. Without a token there is none to alter.
func changeSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID, change func(*db.Sync)) error {
	s, err := tx.SyncOf(ctx, connection)
	if db.Missing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	change(&s)
	err = tx.SaveSync(ctx, db.SaveSyncParams{
		ConnectionID: connection, FullSyncAt: s.FullSyncAt, PartialSyncAt: s.PartialSyncAt, UnlimitedAt: s.UnlimitedAt, SyncedAt: s.SyncedAt,
		ForgeAt: s.ForgeAt, FailingAt: s.FailingAt, Failures: s.Failures, Error: s.Error, Gaps: s.Gaps, TokenExpiresAt: s.TokenExpiresAt,
	})
	if err != nil {
		return err
	}
	return tx.Schedule(db.ForgeQueue, int64(connection), syncDueAt(s))
}

// wantSync has everything read again soon.
func wantSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID) error {
	return changeSync(ctx, tx, connection, func(s *db.Sync) { s.FullSyncAt = tx.Now })
}

// wantPartialSync has the repositories read that something waits for.
func wantPartialSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID) error {
	return changeSync(ctx, tx, connection, func(s *db.Sync) { s.PartialSyncAt = tx.Now })
}

// restartSync follows a new token, which has a rate limit of its own.
func restartSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID) error {
	if err := tx.RestartSync(ctx, connection, tx.Now); err != nil {
		return err
	}
	return wantSync(ctx, tx, connection)
}

// WantAllSyncs is for the start, when anything may have been missed.
func (f *Forges) WantAllSyncs(ctx context.Context) error {
	return f.db.Write(ctx, func(tx *db.Tx) error { return tx.WantAllSyncs(ctx, tx.Now) })
}

// DueSyncs lists the connections to sync now, and says when the next one is due.
func DueSyncs(ctx context.Context, q *db.Queries, now model.Time) (lanes []int64, next model.Time, err error) {
	syncs, err := q.Syncs(ctx)
	for _, s := range syncs {
		if at := syncDueAt(s); at <= now {
			lanes = append(lanes, int64(s.ConnectionID))
		} else {
			next = next.Earlier(at)
		}
	}
	return lanes, next, err
}

// NextSync is when a connection is next due, if it has a token.
func NextSync(ctx context.Context, q *db.Queries, lane int64) (model.Time, error) {
	s, err := db.OrZero(q.SyncOf(ctx, model.ConnectionID(lane)))
	return syncDueAt(s), err
}

// SyncState is where a connection's sync stands.
func (f *Forges) SyncState(ctx context.Context, connection model.ConnectionID) (model.Sync, error) {
	s, err := db.OrZero(f.db.SyncOf(ctx, connection))
	if err != nil {
		return model.Sync{}, err
	}
	counts, err := f.db.SyncCounts(ctx, connection)
	return model.Sync{
		SyncedAt: s.SyncedAt, NextAt: syncDueAt(s), Error: s.Error, Failures: int(s.Failures), TokenExpiresAt: s.TokenExpiresAt,
		Gaps:  strings.FieldsFunc(s.Gaps, func(r rune) bool { return r == '\n' }),
		Repos: int(counts.Repos), Readers: int(counts.Readers), Deferred: int(counts.Waiting),
	}, err
}
