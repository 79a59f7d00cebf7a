package hub

import (
	"context"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// A sweep queues only so many lanes and comes back for more, so that a released
// backlog neither fills the queue nor keeps the database's one writer.
const (
	lanesPerSweep = 500
	lanesPerProbe = 8
	sweepAgain    = 500 * time.Millisecond
	pruneSlice    = 500
)

// DueLanes is a channel's sweep: who has something due at now, and when to look again.
func (h *Hub) DueLanes(ctx context.Context, q *db.Queries, channel model.Channel, now model.Time) ([]model.UserID, model.Time, error) {
	limit := lanesPerSweep
	if probeAt := h.Outage(channel).ProbeAt; probeAt > now {
		return nil, probeAt, nil
	} else if probeAt != 0 {
		limit = lanesPerProbe
	}
	users, err := q.DueDeliveryLanes(ctx, channel, now, int64(limit))
	if err != nil {
		return nil, 0, err
	}
	next, err := db.OrZero(q.NextDeliveryDue(ctx, channel, now))
	if len(users) == limit {
		next = now.Add(sweepAgain)
	}
	if err != nil || channel != model.Email {
		return users, next, err
	}
	reminded, err := q.DueReminders(ctx, now)
	if err != nil {
		return nil, 0, err
	}
	nextReminder, err := db.OrZero(q.NextReminder(ctx, now))
	return append(users, reminded...), next.Earlier(nextReminder), err
}

// LaneDue is when one person's channel next has work, or none.
func (h *Hub) LaneDue(ctx context.Context, q *db.Queries, user model.UserID, channel model.Channel) (model.Time, error) {
	due, err := db.OrZero(q.DeliveryLaneDue(ctx, user, channel))
	if err == nil && channel == model.Email {
		var reminder model.Time
		reminder, err = db.OrZero(q.RemindAt(ctx, user))
		due = due.Earlier(reminder)
	}
	return h.Outage(channel).delay(due), err
}

// PruneDeliveries deletes one slice of the finished deliveries that are past
// their retention and of the mutes that have ended, and tells whether there may be more.
func (h *Hub) PruneDeliveries(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, h.db, func(tx *db.Tx) (bool, error) {
		deliveries, err := tx.PruneDeliveries(ctx, tx.Now.Add(-h.cfg.LogRetention), pruneSlice)
		if err != nil {
			return false, err
		}
		// Only letters that have lost their mail server grow so old.
		if err := tx.PruneLetters(ctx, tx.Now.Add(-max(h.cfg.LogRetention, h.cfg.GiveUpAfter))); err != nil {
			return false, err
		}
		mutes, err := tx.PruneMutes(ctx, tx.Now, pruneSlice)
		return max(deliveries, mutes) == pruneSlice, err
	})
}
