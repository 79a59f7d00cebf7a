package connection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"belfry/app/forge/rest"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

const maxGapsShown = 20

// finish records the outcome of the sync, and raises or clears the notices about it.
func (s *syncRun) finish(failure error) error {
	ctx := context.WithoutCancel(s.ctx)
	if failure != nil && (s.ctx.Err() != nil || !isForgesFault(failure)) {
		// The sync was interrupted, or the fault is Belfry's own. That is not recorded as a failure
		// of the forge, and the sync is made due again.
		return errors.Join(failure, s.forges.db.Write(ctx, func(tx *db.Tx) error { return requestFullSync(ctx, tx, s.connection.ID) }))
	}
	if failure != nil {
		s.forges.log.Warn("sync failed", "connection", s.connection.Name, "error", failure, "cause", errors.Unwrap(failure))
		if err := s.releaseDeferred(); err != nil {
			return err
		}
	}
	return s.forges.db.Write(ctx, func(tx *db.Tx) error {
		var before, after db.Sync
		err := changeSync(ctx, tx, s.connection.ID, func(row *db.Sync) {
			before = *row
			s.record(row, failure, tx.Now)
			after = *row
		})
		if err != nil {
			return err
		}
		return errors.Join(s.noticeFailure(tx, after, failure), s.noticeExpiry(tx, after), s.noticeGaps(tx, before.Gaps, after.Gaps))
	})
}

func (s *syncRun) record(row *db.Sync, failure error, now model.Time) {
	if s.token.Now != 0 {
		row.TokenExpiresAt = s.token.ExpiresAt
	}
	switch {
	case failure != nil:
		row.Failures, row.FailingAt, row.Error = row.Failures+1, cmp.Or(row.FailingAt, now), input.OneLine(failure.Error())
		retryAt := now.Add(min(s.forges.cfg.Backoff().Delay(int(row.Failures), rand.Float64(), 0), syncEvery))
		row.FullSyncAt = min(row.FullSyncAt, retryAt)
		if len(s.deferred) > 0 {
			row.PartialSyncAt = row.PartialSyncAt.Earlier(retryAt)
		}
		if wait := rest.Wait(failure); wait > 0 {
			row.UnlimitedAt = now.Add(wait)
		}
	case s.isFull:
		row.SyncedAt, row.Failures, row.FailingAt, row.Error = now, 0, 0, ""
		gaps := s.survey.Gaps
		if len(gaps) > maxGapsShown {
			gaps = append(gaps[:maxGapsShown], fmt.Sprintf("%d more", len(gaps)-maxGapsShown))
		}
		row.Gaps = strings.Join(model.Map(gaps, input.OneLine), "\n")
	}
}

// isForgesFault reports whether err is a failed call to the forge, and not an error of Belfry's own.
func isForgesFault(err error) bool {
	_, ok := errors.AsType[*rest.Error](err)
	return ok
}
