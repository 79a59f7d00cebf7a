package notify

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// RecordAttempt logs the result of sending a message. A *send.Failure says whether
// a retry can help; any other error is retried.
func (s *Notifier) RecordAttempt(ctx context.Context, message model.Message, result error) error {
	channel, failure := message.Deliveries[0].Channel, asFailure(result)
	attempts := 0
	for _, d := range message.Deliveries {
		attempts = max(attempts, d.Attempts+1)
	}
	// Every slice of a large message gets the times of the first, so that its rows stay together.
	var at, retryAt model.Time
	record := func(tx *db.Tx, d model.Delivery) (err error) {
		var retries db.DeliveryRetriesRow
		if failure != nil {
			// The row is missing if its thread was deleted meanwhile.
			if retries, err = db.OrZero(tx.DeliveryRetries(ctx, d.ID)); err != nil {
				return fmt.Errorf("read the retries of delivery %d: %w", d.ID, err)
			}
		}
		return model.Wrap(tx.SetDeliveryAttempt(ctx, s.attempted(d, retries, failure, at, retryAt)), "record the attempt at delivery %d", d.ID)
	}
	if message.Deliveries[0].Destination != 0 { // SendChat has recorded how the destination is doing.
		at = s.db.Now()
		retryAt = s.retryAtDestination(message, failure, attempts, at)
		return writeInSlices(ctx, s.db, message.Deliveries, record)
	}
	first := min(len(message.Deliveries), rowsPerWrite)
	err := s.afterAttempt(ctx, channel, failure, attempts, func(tx *db.Tx, next model.Time) error {
		at, retryAt = tx.Now, next
		return db.WriteEach(tx, message.Deliveries[:first], record)
	})
	if err != nil {
		return err
	}
	return writeInSlices(ctx, s.db, message.Deliveries[first:], record)
}

// retryAtDestination keeps a message's place in its lane, unless the message itself has failed. The destination says when the lane goes on.
func (s *Notifier) retryAtDestination(message model.Message, failure *send.Failure, attempts int, now model.Time) model.Time {
	if failure == nil || failure.Remedy != send.Retry {
		return min(now, message.Deliveries[0].DueAt)
	}
	s.log.Warn("a message did not leave", "channel", model.Chat, "attempt", attempts, "error", failure)
	return now.Add(s.cfg.Backoff().Delay(attempts, rand.Float64(), 0))
}

func asFailure(err error) *send.Failure {
	failure, ok := errors.AsType[*send.Failure](err)
	if err != nil && !ok {
		return &send.Failure{Remedy: send.Retry, Summary: "Belfry could not send it", Reason: "an error occurred in Belfry, which its log describes", Err: err}
	}
	return failure
}

// afterAttempt does what follows every attempt, at a message or at a system mail: it notes
// whether the server is up, and calls record with the time for a retry, if one is needed.
func (s *Notifier) afterAttempt(ctx context.Context, channel model.Channel, failure *send.Failure, attempts int, record func(tx *db.Tx, retryAt model.Time) error) error {
	isBack := s.noteServer(channel, failure)
	return s.db.Write(ctx, func(tx *db.Tx) error {
		retryAt := s.Outage(channel).delay(tx.Now)
		if failure != nil && failure.Remedy != send.AwaitServer {
			s.log.Warn("a message did not leave", "channel", channel, "attempt", attempts, "error", failure)
			retryAt = tx.Now.Add(s.cfg.Backoff().Delay(attempts, rand.Float64(), failure.RetryAfter))
		}
		if err := recordFault(ctx, tx, channel, failure); err != nil {
			return err
		}
		if err := s.noticeOutage(ctx, tx, channel); err != nil {
			return err
		}
		if err := record(tx, retryAt); err != nil {
			return err
		}
		if !isBack {
			return nil
		}
		// A time just ahead makes the queues sweep, and so find all that waited for the server.
		soon := tx.Now + 1
		err := errors.Join(tx.Schedule(db.ChannelQueue(channel), 0, soon), tx.Schedule(db.SystemMailQueue, 0, soon))
		return model.Wrap(err, "release the %s that waited", channel)
	})
}

// attempted is a delivery's row after an attempt.
func (s *Notifier) attempted(d model.Delivery, was db.DeliveryRetriesRow, failure *send.Failure, now, retryAt model.Time) db.SetDeliveryAttemptParams {
	row := db.SetDeliveryAttemptParams{ID: d.ID, Attempts: int64(d.Attempts + 1), FailingMs: was.FailingMs}
	if failure != nil && failure.Remedy == send.Retry && was.FailedAt != 0 {
		row.FailingMs += now.Sub(was.FailedAt).Milliseconds()
	}
	switch {
	case failure == nil:
		row.Status, row.Cause, row.Detail, row.FinishedAt = model.Sent, d.Cause, d.Detail, now
	case failure.Remedy == send.AwaitServer:
		row.Status, row.Cause, row.Detail, row.DueAt = model.Pending, model.CauseOutage, Outage{Summary: failure.Summary}.sentence(), retryAt
		row.Attempts--
	case failure.Remedy == send.SlowDown:
		row.Status, row.Cause, row.Detail, row.DueAt = model.Pending, model.CauseOutage, failure.Summary+"; this leaves as soon as it may", retryAt
		row.Attempts--
	case failure.Remedy == send.GiveUp:
		row.Status, row.Cause, row.Detail, row.FinishedAt = model.Failed, model.CauseRefused, failure.Summary, now
	case time.Duration(row.FailingMs)*time.Millisecond >= s.cfg.GiveUpAfter:
		row.Status, row.Cause, row.FinishedAt = model.Failed, model.CauseRetry, now
		row.Detail = fmt.Sprintf("%s; given up after %d attempts", failure.Summary, row.Attempts)
	default:
		row.Status, row.Cause, row.DueAt, row.FailedAt = model.Pending, model.CauseRetry, retryAt, now
		row.Detail = failure.Summary + "; it will be tried again"
	}
	return row
}
