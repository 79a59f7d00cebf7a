package connection

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// optionalTimeout is how long a change waits for each answer that it can do without.
const optionalTimeout = 5 * time.Second

// partialSync reads what deferred changes wait for and releases them, and then catches up on the repositories that are behind.
// It reads each thing once, so it serves only the changes that were deferred before it began.
type partialSync struct {
	*syncRun
	lastDeferred    int64
	hasFailedBefore bool
	// isLimited is set if a rate limit forbids any request.
	isLimited bool
	// failure is the first failure of the forge, or a later one after which any other request would fail too.
	failure error

	// What this run has read already. An organization goes by its name in lower case.
	repos       map[int64]*visit
	readOrgs    map[string]bool
	listedTeams map[string]bool // the organizations whose list of teams has been read
	freshTeams  map[int64]bool  // the teams whose members have been read
}

// RunPartialSync runs a connection's partial sync, if that is due.
func (f *Forges) RunPartialSync(ctx context.Context, connection model.ConnectionID) error {
	return f.locksOf(connection).partialSync.hold(ctx, func() error {
		s, err := db.Writing(ctx, f.db, func(tx *db.Tx) (*partialSync, error) { return f.claimPartialSync(ctx, tx, connection) })
		if err != nil || s == nil {
			return err
		}
		if err = s.run(); err == nil {
			err = s.writeOutcome(s.failure, s.finish)
		}
		if err != nil {
			ctx = context.WithoutCancel(ctx)
			return errors.Join(err, f.db.Write(ctx, func(tx *db.Tx) error { return requestPartialSync(ctx, tx, connection) }))
		}
		return nil
	})
}

// claimPartialSync gives nil if none is due.
func (f *Forges) claimPartialSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID) (*partialSync, error) {
	state, err := db.OrZero(tx.SyncOf(ctx, connection))
	if err != nil || state.PartialSyncAt == 0 || state.PartialSyncAt > tx.Now {
		return nil, model.Wrap(err, "read the sync state of connection %d", connection)
	}
	if err := changeSync(ctx, tx, connection, func(row *db.Sync) { row.PartialSyncAt = 0 }); err != nil {
		return nil, err
	}
	run, err := f.newRun(ctx, tx, state)
	if err != nil || run == nil {
		return nil, err
	}
	s := &partialSync{
		syncRun: run, isLimited: state.UnlimitedAt > tx.Now, hasFailedBefore: state.PartialFailures > 0,
		repos: map[int64]*visit{}, readOrgs: map[string]bool{}, listedTeams: map[string]bool{}, freshTeams: map[int64]bool{},
	}
	s.lastDeferred, err = tx.LastDeferredID(ctx, connection)
	return s, model.Wrap(err, "look for deferred changes of connection %d", connection)
}

func (s *partialSync) canAsk() bool { return !s.isLimited && !rest.Halts(s.failure) }

// run begins with the changes that can go without an answer, so that they do not wait behind a request that hangs.
func (s *partialSync) run() error {
	for _, includesRequired := range []bool{false, true} {
		if err := s.serveDeferred(includesRequired); err != nil {
			return err
		}
	}
	return s.catchUpBehind()
}

func (s *partialSync) serveDeferred(includesRequired bool) error {
	// A change waits no longer than Belfry retries anything.
	expiredAt := s.beganAt.Add(-s.forges.cfg.GiveUpAfter)
	for after := int64(0); ; {
		createdBefore := expiredAt
		if includesRequired && s.canAsk() {
			createdBefore = math.MaxInt64
		}
		row, err := db.OrZero(s.forges.db.NextDeferredChange(s.ctx, s.connection.ID, after, s.lastDeferred, createdBefore))
		if after = row.ID; err != nil || row.ID == 0 {
			return model.Wrap(err, "read the next deferred change of %s", s.connection.Name)
		}
		if err := s.serve(row, row.CreatedAt <= expiredAt); err != nil {
			return err
		}
	}
}

// serve releases a deferred change, unless it still has to wait.
func (s *partialSync) serve(row db.DeferredChange, isExpired bool) error {
	changes, err := decodeChanges(row)
	if err != nil {
		return err
	}
	isAnswered := false
	if s.canAsk() {
		if s.budget.Timeout = 0; row.IsOptional {
			s.budget.Timeout = optionalTimeout
		}
		isAnswered, err = s.refresh(changes)
		if err := s.noteError(err); err != nil {
			return err
		}
	}
	return s.write(func(tx *db.Tx) error {
		n, err := needOf(s.ctx, tx.Queries, s.connection.ID, changes)
		if err != nil || !isExpired && (n.isClosed || n.isRequired() && !isAnswered) {
			return err
		}
		return s.forges.release(s.ctx, tx, s.connection, row)
	})
}

// noteError returns err only if it is Belfry's own.
func (s *partialSync) noteError(err error) error {
	if err == nil || !isForgesFault(err) || s.ctx.Err() != nil {
		return err
	}
	if s.failure == nil || rest.Halts(err) {
		s.failure = err
	}
	return nil
}

// catchUpBehind stops when another change is deferred, since that goes first.
func (s *partialSync) catchUpBehind() error {
	behind, err := s.forges.db.ReposBehind(s.ctx, s.connection.ID)
	if err != nil {
		return fmt.Errorf("list the repositories of %s that need a catch-up: %w", s.connection.Name, err)
	}
	s.budget.Timeout, s.budget.Reserve = 0, reserveOfAccess
	for i, repo := range behind {
		state, err := db.OrZero(s.forges.db.SyncOf(s.ctx, s.connection.ID))
		if err != nil || !s.canAsk() || i > 0 && state.PartialSyncAt != 0 {
			return model.Wrap(err, "read the sync state of %s", s.connection.Name)
		}
		v := s.visit(forge.Repo{ID: repo.ForgeID, FullName: repo.FullName})
		if err = v.err; err == nil && v.isRead {
			err = s.catchUp(&v.foundRepo, false)
		}
		if errors.Is(err, errLater) || rest.Is(err, rest.Reserved) { // The full sync does the rest.
			continue
		}
		if err := s.noteError(err); err != nil {
			return err
		}
	}
	return nil
}

func (s *partialSync) finish(tx *db.Tx) error {
	if s.failure == nil && !s.isLimited && !s.hasFailedBefore {
		return nil
	}
	return s.record(tx, s.failure, func(row *db.Sync) {
		switch {
		case s.failure != nil:
			noteFailure(row, s.failure, tx.Now)
			row.PartialFailures++
			row.PartialSyncAt = row.PartialSyncAt.Earlier(max(s.retryAt(row.PartialFailures, tx.Now), row.UnlimitedAt))
		case s.isLimited:
			row.PartialSyncAt = row.PartialSyncAt.Earlier(row.UnlimitedAt)
		default: // A full sync shows whether the failure is over.
			row.PartialFailures, row.FullSyncAt, row.SurveyAt = 0, tx.Now, tx.Now
		}
	})
}
