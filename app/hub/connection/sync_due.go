package connection

import (
	"context"
	"errors"
	"fmt"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// syncEvery is the time between full syncs, and so the longest that a change can go unnoticed
// if the forge sends no event for it.
const syncEvery = 15 * time.Minute

// SyncSchedule says when a connection's lane for one kind of sync is next due, or zero if it is not.
type SyncSchedule func(db.Sync) model.Time

// FullSyncs is the SyncSchedule of full syncs. One that is under way ends before the next begins, but has the organizations read again meanwhile.
func FullSyncs(s db.Sync) model.Time {
	if s.ResumesAt != 0 {
		return max(s.ResumesAt.Earlier(s.SurveyAt), s.UnlimitedAt)
	}
	return max(s.FullSyncAt, s.UnlimitedAt)
}

// PartialSyncs is the SyncSchedule of partial syncs. A rate limit does not hold one back, since some changes can go without a request.
func PartialSyncs(s db.Sync) model.Time { return s.PartialSyncAt }

// changeSync updates a connection's sync state and schedules its lanes. A connection without a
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
		SurveyAt: s.SurveyAt, SurveyBeganAt: s.SurveyBeganAt, SurveyForgeAt: s.SurveyForgeAt, ResumesAt: s.ResumesAt, StepError: s.StepError,
		PartialFailures: s.PartialFailures,
	})
	if err != nil {
		return fmt.Errorf("save the sync state of connection %d: %w", connection, err)
	}
	err = tx.Schedule(db.ForgeQueue, int64(connection), FullSyncs(s))
	if err == nil {
		err = tx.Schedule(db.PartialSyncQueue, int64(connection), PartialSyncs(s))
	}
	return model.Wrap(err, "schedule the sync of connection %d", connection)
}

// requestFullSync makes a sync of the whole forge due now. If a survey is waiting
// for the rate limit, it does not wake that, since each try costs a request.
func requestFullSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID) error {
	return changeSync(ctx, tx, connection, func(s *db.Sync) {
		if isPaused := s.Error == "" && s.ResumesAt > tx.Now && s.SurveyAt >= s.ResumesAt; !isPaused {
			s.SurveyAt = tx.Now
		}
		s.FullSyncAt = tx.Now
	})
}

// forceFullSync is requestFullSync for an administrator, who may know that there is quota again.
func forceFullSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID) error {
	return changeSync(ctx, tx, connection, func(s *db.Sync) { s.FullSyncAt, s.SurveyAt = tx.Now, tx.Now })
}

// requestDeepSync makes a full sync due now whose catch-up reads all that a lost webhook could have told.
func requestDeepSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID) error {
	if err := tx.RequestDeepCatchUp(ctx, connection); err != nil {
		return fmt.Errorf("request a deep catch-up of connection %d: %w", connection, err)
	}
	return forceFullSync(ctx, tx, connection)
}

// requestPartialSync makes a sync due now that reads only what deferred changes wait for,
// and the repositories that need a catch-up.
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
	return errors.Join(forceFullSync(ctx, tx, connection), requestPartialSync(ctx, tx, connection))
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

// Due lists the connections to sync now, and says when the next one is due.
func (dueAt SyncSchedule) Due(ctx context.Context, q *db.Queries, now model.Time) (lanes []int64, next model.Time, err error) {
	syncs, err := q.Syncs(ctx)
	if err != nil {
		return nil, 0, fmt.Errorf("list the syncs: %w", err)
	}
	for _, s := range syncs {
		if at := dueAt(s); at != 0 && at <= now {
			lanes = append(lanes, int64(s.ConnectionID))
		} else {
			next = next.Earlier(at)
		}
	}
	return lanes, next, nil
}

// Next is when a connection is next due, if it has a token.
func (dueAt SyncSchedule) Next(ctx context.Context, q *db.Queries, lane int64) (model.Time, error) {
	s, err := db.OrZero(q.SyncOf(ctx, model.ConnectionID(lane)))
	if err != nil {
		return 0, fmt.Errorf("read the sync state of connection %d: %w", lane, err)
	}
	return dueAt(s), nil
}
