package ingest

import (
	"fmt"
	"time"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// A date that is only this far ahead comes from a clock that runs a little fast. It is
// taken as it is, because it still puts that forge's webhooks and API answers in order.
const maxClockSkew = 5 * time.Minute

// A future date is remembered for this long after it was last seen.
const futureDateMemory = 30 * 24 * time.Hour

// IsInFuture tells whether a date is later than now, by more than clocks usually differ.
func IsInFuture(date, now model.Time) bool { return date > now.Add(maxClockSkew) }

// wholeSecond is t as a forge would write it, so that a payload of the same second is not older.
func wholeSecond(t model.Time) model.Time { return model.At(t.UTC().Truncate(time.Second)) }

// correctDates replaces each date that lies in the future with the moment at which Belfry first
// received that date. Stored as it is, it would make every later payload look old.
func (m Resolver) correctDates(change forge.Change, receivedAt model.Time) (forge.Change, error) {
	for _, date := range []*model.Time{&change.At, &change.Repo.UpdatedAt, &change.Thread.CreatedAt, &change.Thread.UpdatedAt} {
		corrected, err := m.correctDate(change.Repo.ID, *date, receivedAt)
		if err != nil {
			return change, fmt.Errorf("correct the date %s: %w", *date, err)
		}
		*date = corrected
	}
	return change, nil
}

func (m Resolver) correctDate(repo int64, date, receivedAt model.Time) (model.Time, error) {
	if date == 0 {
		return 0, nil
	}
	if !IsInFuture(date, receivedAt) {
		// It may have been in the future when it first came.
		first, err := m.tx.FutureDateReceivedAt(m.ctx, m.connection.ID, repo, date)
		if db.Missing(err) {
			return date, nil
		}
		return first, err
	}
	if err := m.tx.PruneFutureDates(m.ctx, m.tx.Now); err != nil {
		return 0, err
	}
	return m.tx.RememberFutureDate(m.ctx, db.RememberFutureDateParams{
		ConnectionID: m.connection.ID, ForgeID: repo, ClaimedAt: date,
		ReceivedAt: wholeSecond(receivedAt), ExpiresAt: m.tx.Now.Add(futureDateMemory),
	})
}
