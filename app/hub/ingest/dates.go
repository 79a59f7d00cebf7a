package ingest

import (
	"fmt"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

// A forge's clock may be ahead, for one payload or for good. If a thread were stored as updated
// next year, every change until then would look older and be ignored. So no date counts as later
// than the moment at which it reached Belfry. Each such correction is remembered, for two reasons:
// a change that comes again must not look newer than it did the first time, and the changes
// of a forge whose clock is always ahead must keep their order.
const (
	// A correction is kept for this long after its date last arrived.
	correctionRetention = 30 * 24 * time.Hour
	// Future dates that are this close together are taken to come from the same wrong clock.
	sameClockWindow = 24 * time.Hour
)

// correctDates gives a change with no date later than receivedAt.
func (r Resolver) correctDates(change forge.Change, receivedAt model.Time) (forge.Change, error) {
	dates := []*model.Time{&change.At, &change.ReviewedAt, &change.Thread.UpdatedAt, &change.Thread.CreatedAt, &change.Repo.UpdatedAt}
	hasCorrections, err := r.tx.HasFutureDates(r.ctx, r.connection.ID, change.Repo.ID)
	if err != nil {
		return change, fmt.Errorf("look for corrected dates in %s: %w", change.Repo.FullName, err)
	}
	if !hasCorrections && !slices.ContainsFunc(dates, func(date *model.Time) bool { return *date > receivedAt }) {
		return change, nil
	}
	for _, date := range dates {
		var corrected model.Time
		if *date > receivedAt {
			corrected, err = r.correctFutureDate(change.Repo.ID, *date, receivedAt)
		} else {
			corrected, err = r.correctPastDate(change.Repo.ID, *date)
		}
		if err != nil {
			return change, fmt.Errorf("correct the date %s: %w", *date, err)
		}
		*date = min(corrected, receivedAt)
	}
	return change, nil
}

// correctFutureDate replaces a date with the moment of its arrival. If a later date of the same
// clock has arrived before it, this one is late, and keeps its distance from that one.
func (r Resolver) correctFutureDate(forgeRepoID int64, date, receivedAt model.Time) (model.Time, error) {
	earlier, later, err := r.correctionsAround(forgeRepoID, date, sameClockWindow)
	if err != nil {
		return 0, err
	}
	corrected := forge.WholeSecond(receivedAt)
	if later.ClaimedAt != 0 {
		corrected = min(corrected, shiftedLike(later, date))
	}
	corrected = max(corrected, earlier.CorrectedAt)
	if err := r.tx.PruneFutureDates(r.ctx, r.tx.Now); err != nil {
		return 0, fmt.Errorf("prune expired corrections: %w", err)
	}
	err = r.tx.SaveFutureDate(r.ctx, db.SaveFutureDateParams{
		ConnectionID: r.connection.ID, ForgeID: forgeRepoID, ClaimedAt: date, CorrectedAt: corrected, ExpiresAt: r.tx.Now.Add(correctionRetention),
	})
	return corrected, model.Wrap(err, "record the correction")
}

// correctPastDate leaves a date alone, unless it was in the future when it first arrived. With a
// clock that is a minute ahead, a catch-up reads such dates again after they have passed.
func (r Resolver) correctPastDate(forgeRepoID int64, date model.Time) (model.Time, error) {
	earlier, later, err := r.correctionsAround(forgeRepoID, date, activity.SameEventSlack)
	switch {
	case err != nil:
		return 0, err
	case later.ClaimedAt != 0:
		return max(shiftedLike(later, date), earlier.CorrectedAt), nil
	case earlier.ClaimedAt != 0:
		return shiftedLike(earlier, date), nil
	default:
		return date, nil
	}
}

// correctionsAround finds the nearest corrected dates on either side of a date, within a window.
// A correction of the date itself is on both sides. A side that has none gives the zero row.
func (r Resolver) correctionsAround(forgeRepoID int64, date model.Time, window time.Duration) (earlier, later db.FutureDate, err error) {
	earlier, err = db.OrZero(r.tx.LastFutureDateBetween(r.ctx, r.connection.ID, forgeRepoID, date.Add(-window), date))
	if err != nil {
		return earlier, later, fmt.Errorf("find the correction before it: %w", err)
	}
	later, err = db.OrZero(r.tx.FirstFutureDateBetween(r.ctx, r.connection.ID, forgeRepoID, date, date.Add(window)))
	return earlier, later, model.Wrap(err, "find the correction after it")
}

// shiftedLike moves a date back by as much as another one was moved.
func shiftedLike(correction db.FutureDate, date model.Time) model.Time {
	return date - (correction.ClaimedAt - correction.CorrectedAt)
}
