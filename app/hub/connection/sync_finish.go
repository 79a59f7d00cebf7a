package connection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"time"

	"belfry/app/forge/rest"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

const (
	// A sync that has failed for less long than this is a forge being restarted.
	failingToWorry = 30 * time.Minute
	maxGapsShown   = 20
)

func syncTopic(connection model.Connection, matter string) string {
	return fmt.Sprintf("sync %d %s", connection.ID, matter)
}

// finish records how the reading went.
func (s *syncRun) finish(failure error) error {
	ctx := context.WithoutCancel(s.ctx)
	if failure != nil && (s.ctx.Err() != nil || !isForgesFault(failure)) {
		// It was cut short, or the fault is ours: what was due is due again.
		return errors.Join(failure, s.forges.db.Write(ctx, func(tx *db.Tx) error { return wantSync(ctx, tx, s.connection.ID) }))
	}
	if failure != nil {
		s.forges.log.Warn("sync failed", "connection", s.connection.Name, "error", failure)
		if err := s.releaseWaiting(); err != nil {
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
		if len(s.waiting) > 0 {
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

// notice raises a notice about the connection, or with no message ends it.
func (s *syncRun) notice(tx *db.Tx, matter, message string) error {
	topic := syncTopic(s.connection, matter)
	if message == "" {
		return tx.DeleteNotices(s.ctx, topic)
	}
	return s.forges.notifier.RaiseNotice(s.ctx, tx, 0, 0, model.Notice{Topic: topic, Message: message, Path: s.connection.Path()})
}

func (s *syncRun) noticeFailure(tx *db.Tx, row db.Sync, failure error) error {
	switch {
	case row.Error == "":
		return s.notice(tx, "failing", "")
	case rest.Is(failure, rest.BadToken) || tx.Now.Sub(row.FailingAt) >= failingToWorry:
		return s.notice(tx, "failing", fmt.Sprintf("The sync with %s is failing: %s. Until it works, who may read what stays as it was.", s.connection.Name, row.Error))
	default:
		return nil
	}
}

func (s *syncRun) noticeExpiry(tx *db.Tx, row db.Sync) error {
	var message string
	if row.TokenExpiresAt != 0 && row.TokenExpiresAt.Sub(tx.Now) <= model.TokenWarning {
		message = fmt.Sprintf("The API token of %s expires on %s. Give Belfry a new one.", s.connection.Name, row.TokenExpiresAt.UTC().Format("2 January 2006"))
	}
	return s.notice(tx, "expiry", message)
}

// noticeGaps has a topic for each set of gaps, so that dismissing one does not hide the next.
func (s *syncRun) noticeGaps(tx *db.Tx, before, after string) error {
	if before == after {
		return nil
	}
	matter := func(gaps string) string { return fmt.Sprint("gaps ", crc32.ChecksumIEEE([]byte(gaps))) }
	if err := s.notice(tx, matter(before), ""); err != nil || after == "" {
		return err
	}
	first, _, _ := strings.Cut(after, "\n")
	return s.notice(tx, matter(after), fmt.Sprintf("The token of %s cannot read everything. %s.", s.connection.Name, first))
}
