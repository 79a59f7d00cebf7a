package paths

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// Why a list of files has not come, in words for anyone who may read the pull request. They say nothing of whose token was sent.
const (
	faultNoToken     = "Belfry has no token for it"
	faultRateLimited = "the forge's rate limit is used up"
	faultInternal    = "something went wrong in Belfry"
	faultMovedOn     = "the pull request has changed on the forge, and Belfry has not heard of that yet"
)

func faultOf(call *rest.Error) string {
	switch call.Fault {
	case rest.BadToken, rest.Forbidden, rest.Missing:
		return "the forge does not show it to Belfry's token"
	case rest.Unreachable:
		return "the forge did not answer"
	case rest.Unready:
		return "the forge is still working it out"
	default:
		return "the forge answered with an error"
	}
}

func (r *read) logFailure(call *rest.Error) {
	if faultOf(call) != r.row.Fault {
		r.log.Warn("the paths of a pull request could not be read", "connection", r.connection.Name, "thread", r.pull.ID, "error", rest.WithoutNames(call))
	}
}

// record stores an outcome that holds only for the head and base that were tried. If those have changed, the read starts afresh.
func (r *read) record(ctx context.Context, outcome func(*db.Tx) error) error {
	return r.db.Write(ctx, func(tx *db.Tx) error {
		row, err := db.OrZero(tx.PathReadOf(ctx, r.pull.ID))
		if err != nil || row.AskedAt != r.row.AskedAt { // It has ended meanwhile, or a new token or head has made it due again.
			return model.Wrap(err, "look for the read of the paths of thread %d", r.pull.ID)
		}
		pull, err := tx.Thread(ctx, r.pull.ID)
		if err != nil {
			return fmt.Errorf("read thread %d: %w", r.pull.ID, err)
		}
		if !pull.HasDiffOf(r.pull) {
			return model.Wrap(tx.RestartPathRead(ctx, pull), "read the paths of thread %d again", pull.ID)
		}
		r.pull = pull
		return outcome(tx)
	})
}

func (r *read) endWait(ctx context.Context, tx *db.Tx) error {
	return r.activity.Begin(ctx, tx, model.Person{}).EndWaitForPaths(r.pull)
}

// succeed stores the files under the head that the forge listed them for. If that is newer than Belfry's, the forge
// will never list those of Belfry's head again, so whatever waits for them goes by the newer list.
func (r *read) succeed(ctx context.Context, diff forge.Diff) error {
	listed := r.pull
	if listed.HeadSHA != "" {
		listed.HeadSHA = ingest.CleanText(diff.HeadSHA)
	}
	if listed.BaseBranch != "" {
		listed.BaseBranch = ingest.CleanText(diff.BaseBranch)
	}
	return r.db.Write(ctx, func(tx *db.Tx) error {
		if _, err := tx.Thread(ctx, r.pull.ID); err == nil && !listed.HasDiffOf(r.pull) {
			if err := errors.Join(r.StoreFiles(ctx, tx, r.pull, diff.ChangedFiles), r.recordFailure(ctx, tx, faultMovedOn)); err != nil {
				return err
			}
		}
		return r.StoreFiles(ctx, tx, listed, diff.ChangedFiles)
	})
}

// StoreFiles stores all that a forge lists of a pull request with the head and base that it is given with, unless it has been deleted.
func (s *PathReader) StoreFiles(ctx context.Context, tx *db.Tx, pull model.Thread, files model.ChangedFiles) error {
	if _, err := tx.Thread(ctx, pull.ID); db.Missing(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("read thread %d: %w", pull.ID, err)
	}
	if err := s.activity.Begin(ctx, tx, model.Person{}).ReceivePaths(pull, files.Paths()); err != nil {
		return err
	}
	return model.Wrap(tx.SaveFiles(ctx, pull.ID, files), "store the files of thread %d", pull.ID)
}

// retry takes the wait that the forge has asked for, if any.
func (r *read) retry(ctx context.Context, fault string, asked time.Duration) error {
	r.row.Failures, r.row.Fault = r.row.Failures+1, fault
	delay := r.cfg.Backoff().Delay(int(r.row.Failures), rand.Float64(), asked) //nolint:gosec // it only spreads out work
	return r.putOff(ctx, wait{dueAt: r.db.Now().Add(delay)})
}

// postpone waits for a token's quota, which uses none of the retries.
func (r *read) postpone(ctx context.Context, w wait) error {
	if w.dueAt > r.db.Now() {
		r.row.Fault = faultRateLimited
	}
	return r.putOff(ctx, w)
}

func (r *read) putOff(ctx context.Context, w wait) error {
	return r.record(ctx, func(tx *db.Tx) error {
		if tx.Now.Sub(r.row.AskedAt) >= r.cfg.GiveUpAfter {
			return r.giveUp(ctx, tx, cmp.Or(r.row.Fault, faultRateLimited))
		}
		err := tx.PostponePathRead(ctx, db.PostponePathReadParams{
			ThreadID: r.pull.ID, DueAt: max(w.dueAt, tx.Now), SpareAt: w.spareAt, Failures: r.row.Failures, Fault: r.row.Fault,
		})
		if err != nil {
			return fmt.Errorf("postpone the paths of thread %d: %w", r.pull.ID, err)
		}
		return model.Wrap(tx.Schedule(db.PathQueue, int64(r.connection.ID), w.until()), "schedule the paths of thread %d", r.pull.ID)
	})
}

func (r *read) giveUp(ctx context.Context, tx *db.Tx, fault string) error {
	if err := r.recordFailure(ctx, tx, fault); err != nil {
		return err
	}
	return r.endWait(ctx, tx)
}

func (r *read) recordFailure(ctx context.Context, tx *db.Tx, fault string) error {
	err := tx.ReplacePathFailure(ctx, db.ReplacePathFailureParams{
		ThreadID: r.pull.ID, ConnectionID: r.connection.ID, HeadSHA: r.pull.HeadSHA, BaseBranch: r.pull.BaseBranch, FailedAt: tx.Now, Fault: fault,
	})
	return model.Wrap(err, "give up the paths of thread %d", r.pull.ID)
}
