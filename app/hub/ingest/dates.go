package ingest

import (
	"fmt"
	"time"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// A date that is at most this far ahead comes from a forge whose clock runs a little fast. It
// is not corrected, because it still puts that forge's webhooks and API answers in order.
const maxClockSkew = 5 * time.Minute

// The correction of a future date is kept for this long after that date last arrived.
const futureDateRetention = 30 * 24 * time.Hour

// IsInFuture tells whether a date is later than now, by more than clocks usually differ.
func IsInFuture(date, now model.Time) bool { return date > now.Add(maxClockSkew) }

// wholeSecond drops the milliseconds, as forges do. If Belfry stored 12:00:00.500, a change
// that happened just afterwards, which the forge dates 12:00:00, would look older.
func wholeSecond(t model.Time) model.Time { return model.At(t.UTC().Truncate(time.Second)) }

// correctDates handles a forge whose clock is, or once was, far ahead. If a thread were stored
// as updated next year, every change until then would look older and be ignored. So each date
// in the future is replaced with the moment at which Belfry first received that date. It is the
// first time and not this one, so that a redelivered change does not look newer than it was.
func (r Resolver) correctDates(change forge.Change, receivedAt model.Time) (forge.Change, error) {
	for _, date := range []*model.Time{&change.At, &change.Repo.UpdatedAt, &change.Thread.CreatedAt, &change.Thread.UpdatedAt} {
		corrected, err := r.correctDate(change.Repo.ID, *date, receivedAt)
		if err != nil {
			return change, fmt.Errorf("correct the date %s: %w", *date, err)
		}
		*date = corrected
	}
	return change, nil
}

func (r Resolver) correctDate(forgeRepoID int64, date, receivedAt model.Time) (model.Time, error) {
	if date == 0 {
		return 0, nil
	}
	if !IsInFuture(date, receivedAt) {
		// With a clock that is an hour ahead, a catch-up an hour later reads the same date, which
		// by then is not in the future. It must get the same correction as it did at first.
		corrected, err := r.tx.FutureDateReceivedAt(r.ctx, r.connection.ID, forgeRepoID, date)
		if db.Missing(err) {
			return date, nil
		}
		return corrected, model.Wrap(err, "look for an earlier correction")
	}
	if err := r.tx.PruneFutureDates(r.ctx, r.tx.Now); err != nil {
		return 0, fmt.Errorf("prune expired corrections: %w", err)
	}
	// If the date has arrived before, this returns the correction that it got then.
	corrected, err := r.tx.RememberFutureDate(r.ctx, db.RememberFutureDateParams{
		ConnectionID: r.connection.ID, ForgeID: forgeRepoID, ClaimedAt: date,
		ReceivedAt: wholeSecond(receivedAt), ExpiresAt: r.tx.Now.Add(futureDateRetention),
	})
	return corrected, model.Wrap(err, "record the correction")
}
