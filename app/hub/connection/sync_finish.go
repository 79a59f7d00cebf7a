package connection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"belfry/app/forge/rest"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

const maxGapsShown = 20

// A rate limit that ends as soon as this, such as GitLab's on lists of members, is only a pause to a sync that is getting on.
const shortLimit = 5 * time.Minute

// finish records how the run ended, and raises or clears the notices about that.
func (s *fullSync) finish(halt error) error {
	return s.writeOutcome(halt, func(tx *db.Tx) error {
		switch wait := rest.Wait(halt); {
		case s.isComplete:
			return s.complete(tx)
		case halt == nil:
			return nil
		case rest.Is(halt, rest.Reserved), wait > 0 && wait <= shortLimit && s.stepsTaken > 0:
			return s.record(tx, nil, func(row *db.Sync) { s.pause(row, halt, tx.Now) })
		default:
			return s.record(tx, halt, func(row *db.Sync) {
				noteFailure(row, halt, tx.Now)
				row.ResumesAt = s.retryAt(row.Failures, tx.Now)
				row.SurveyAt = max(row.SurveyAt, row.ResumesAt)
			})
		}
	})
}

// writeOutcome writes the outcome of a run, unless that was interrupted, has lost its token, or met an error of Belfry's own.
// None of those is recorded as a failure of the forge.
func (s *syncRun) writeOutcome(halt error, outcome func(*db.Tx) error) error {
	if halt != nil && (s.ctx.Err() != nil || !isForgesFault(halt)) {
		return halt
	}
	return s.write(func(tx *db.Tx) error {
		if isObsolete, err := s.isObsolete(tx.Queries); err != nil || isObsolete {
			return err
		}
		if err := s.answers.flush(context.WithoutCancel(s.ctx), tx); err != nil {
			return err
		}
		return outcome(tx)
	})
}

func (s *fullSync) pause(row *db.Sync, limit error, now model.Time) {
	until := now.Add(rest.Wait(limit))
	row.ResumesAt = until
	if s.step.Kind <= model.EndSurvey {
		row.SurveyAt = max(row.SurveyAt, until)
	}
	if rest.Is(limit, rest.RateLimited) {
		row.UnlimitedAt = until
	}
	takeStepError(row, now)
}

// takeStepError makes the failure of a step that of the sync. Without one it ends a failure, unless that is a partial sync's.
func takeStepError(row *db.Sync, now model.Time) {
	if row.StepError != "" {
		noteFailure(row, errors.New(row.StepError), now)
	} else if row.PartialFailures == 0 {
		row.Failures, row.FailingAt, row.Error = 0, 0, ""
	}
}

// complete ends a sync that has no step left.
func (s *fullSync) complete(tx *db.Tx) error {
	s.gaps = nil
	if err := s.storeAdmissions(tx, true); err != nil {
		return err
	}
	if s.unproven != nil {
		s.gaps = append(s.gaps, s.connection.URL+": "+s.unproven.Error())
	}
	gaps, err := s.collectGaps(tx)
	if err != nil {
		return err
	}
	return s.record(tx, nil, func(row *db.Sync) {
		row.ResumesAt = 0
		if takeStepError(row, tx.Now); row.StepError != "" {
			row.FullSyncAt = min(row.FullSyncAt, s.retryAt(row.Failures, tx.Now))
			return
		}
		row.SyncedAt, row.Gaps = tx.Now, gaps
	})
}

// collectGaps lists the gaps, one to a line.
func (s *fullSync) collectGaps(tx *db.Tx) (string, error) {
	if err := s.storeGaps(tx, 0); err != nil {
		return "", err
	}
	if err := tx.DeleteGapsOfDeletedRepos(s.ctx, s.connection.ID); err != nil {
		return "", fmt.Errorf("drop the gaps of deleted repositories: %w", err)
	}
	gaps, err := tx.Gaps(s.ctx, s.connection.ID)
	if len(gaps) > maxGapsShown {
		gaps = append(gaps[:maxGapsShown], fmt.Sprintf("%d more", len(gaps)-maxGapsShown))
	}
	return strings.Join(gaps, "\n"), model.Wrap(err, "list what the token of %s cannot read", s.connection.Name)
}

func noteFailure(row *db.Sync, failure error, now model.Time) {
	row.Failures, row.FailingAt, row.Error = row.Failures+1, cmp.Or(row.FailingAt, now), input.OneLine(failure.Error())
	if wait := rest.Wait(failure); wait > 0 {
		row.UnlimitedAt = now.Add(wait)
	}
}

func (s *syncRun) retryAt(failures int64, now model.Time) model.Time {
	return now.Add(min(s.forges.cfg.Backoff().Delay(int(failures), rand.Float64(), 0), syncEvery))
}

// record changes the sync state, and makes the notices agree with it.
func (s *syncRun) record(tx *db.Tx, failure error, change func(*db.Sync)) error {
	if failure != nil {
		s.logFailure(failure)
	}
	var before, after db.Sync
	err := s.changeState(tx, func(row *db.Sync) {
		before = *row
		if s.token.Now != 0 {
			row.TokenExpiresAt = s.token.ExpiresAt
		}
		change(row)
		after = *row
	})
	if err != nil {
		return err
	}
	return errors.Join(s.noticeFailure(tx, after, failure), s.noticeExpiry(tx, after), s.noticeGaps(tx, before.Gaps, after.Gaps))
}

func (s *syncRun) logFailure(failure error) {
	s.forges.log.Warn("sync failed", "connection", s.connection.Name, "error", failure, "cause", errors.Unwrap(failure))
}
