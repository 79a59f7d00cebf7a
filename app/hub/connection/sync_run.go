package connection

import (
	"cmp"
	"context"
	"fmt"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// syncRun is one sync with a forge. A full sync reads everything, and a partial sync only the
// repositories that have deferred changes or need a catch-up. Its methods are in the sync_ files.
type syncRun struct {
	ctx        context.Context
	forges     *Forges
	connection model.Connection
	api        forge.API
	isFull     bool

	beganAt      model.Time
	lastSyncedAt model.Time
	// deferred holds the changes that were deferred before this sync began. What the sync reads
	// is newer than they are, so it can release them.
	deferred []db.DeferredChange
	token    forge.Token
	survey   forge.Survey
}

// lockSync lets only one sync of a connection run at a time, so that older data never overwrites newer.
func (f *Forges) lockSync(ctx context.Context, connection model.ConnectionID) (unlock func(), err error) {
	stored, _ := f.syncLocks.LoadOrStore(connection, make(chan struct{}, 1))
	lock := stored.(chan struct{})
	select {
	case lock <- struct{}{}:
		return func() { <-lock }, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("wait for the running sync of connection %d: %w", connection, ctx.Err())
	}
}

// SyncNow runs a full sync and returns when that is done.
func (f *Forges) SyncNow(ctx context.Context, connection model.Connection) error {
	if !connection.HasToken {
		return model.Invalid("sync", "this needs an API token, and the connection has none")
	}
	if err := f.db.Write(ctx, func(tx *db.Tx) error { return requestDeepSync(ctx, tx, connection.ID) }); err != nil {
		return err
	}
	// The connection's lane may take up the request first, and then this call waits for its lock.
	// Either way, a sync that began after the request has ended when SyncIfDue returns.
	if err := f.SyncIfDue(ctx, connection.ID); err != nil {
		return err
	}
	state, err := f.SyncState(ctx, connection.ID)
	if err != nil {
		return err
	}
	if state.Error != "" {
		return model.Invalid("sync", "the sync failed, and took nobody's access: %s", state.Error)
	}
	return nil
}

// SyncIfDue runs the syncs that are due on a connection. A failure of the forge is recorded in
// the sync state, and is not returned as an error.
func (f *Forges) SyncIfDue(ctx context.Context, connection model.ConnectionID) error {
	unlock, err := f.lockSync(ctx, connection)
	if err != nil {
		return err
	}
	defer unlock()
	// A partial sync goes first, so that deferred changes need not wait for the full one. Another
	// follows, since the full sync's catch-up may defer more.
	for _, isFull := range []bool{false, true, false} {
		s := syncRun{ctx: ctx, forges: f, isFull: isFull}
		if err := f.db.Write(ctx, func(tx *db.Tx) error { return s.claim(tx, connection) }); err != nil {
			return err
		}
		if s.api == nil {
			continue
		}
		if err := s.finish(s.run()); err != nil {
			return err
		}
	}
	return nil
}

// claim prepares the sync if it is due, and otherwise leaves s.api nil. It advances the due time
// before the sync and not after it, so that a request made during the sync is not lost.
func (s *syncRun) claim(tx *db.Tx, connection model.ConnectionID) error {
	var isDue bool
	err := changeSync(s.ctx, tx, connection, func(row *db.Sync) {
		s.lastSyncedAt = cmp.Or(row.SyncedAt, tx.Now)
		switch {
		case row.UnlimitedAt > tx.Now: // A rate limit has not ended yet.
		case s.isFull && row.FullSyncAt <= tx.Now:
			isDue, row.FullSyncAt, row.PartialSyncAt = true, tx.Now.Add(syncEvery), 0
		case !s.isFull && row.PartialSyncAt != 0 && row.PartialSyncAt <= tx.Now:
			isDue, row.PartialSyncAt = true, 0
		}
	})
	if err != nil {
		return err
	}
	if !isDue {
		return nil
	}
	row, err := tx.ConnectionByID(s.ctx, connection)
	if err != nil {
		return fmt.Errorf("read connection %d: %w", connection, err)
	}
	s.connection, s.beganAt = row.Model(), tx.Now
	if s.deferred, err = tx.DeferredChanges(s.ctx, connection); err != nil {
		return fmt.Errorf("list the deferred changes of %s: %w", row.Name, err)
	}
	s.api, err = s.forges.forgeAPI(row, "sync")
	return err
}

func (s *syncRun) run() error {
	if err := s.takeSurvey(); err != nil {
		return err
	}
	if err := s.forges.db.Write(s.ctx, s.storeSurvey); err != nil {
		return err
	}
	if err := s.releaseDeferred(); err != nil {
		return err
	}
	if err := s.catchUp(); err != nil {
		return err
	}
	if !s.isFull {
		return nil
	}
	return s.checkHooks()
}
