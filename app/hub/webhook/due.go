package webhook

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// webhookDueAt is when a webhook next has work, given its earliest delivery.
// While the breaker is open that is the next probe, whatever the delivery says.
// One that is off has its waiting deliveries to give up.
func webhookDueAt(isActive bool, earliest, probeAt model.Time) model.Time {
	if !isActive {
		return min(earliest, atOnce)
	}
	if earliest > atOnce && probeAt != 0 {
		return probeAt
	}
	return earliest
}

// laneDueAt adds to webhookDueAt what an ordered webhook and a chat's wait for.
func laneDueAt(w db.WebhookDueTimeRow) model.Time {
	if w.HeadDue != 0 && w.DueAt > atOnce {
		w.DueAt = model.Time(w.HeadDue)
	}
	at := webhookDueAt(w.IsActive, w.DueAt, w.ProbeAt)
	if at == 0 || !w.Format.IsChat() {
		return at
	}
	if at > atOnce {
		at = max(at, chatResumesAt(w.ProbeAt, w.HoldEndsAt))
	}
	return max(at, readyAt(w.Format, w.BurstFreeAt))
}

// DueLanes lists the webhooks with work at now, and the next time at which any has more.
func DueLanes(ctx context.Context, q *db.Queries, now model.Time) (lanes []int64, next model.Time, err error) {
	rows, err := q.WebhookDueTimes(ctx, now)
	if err != nil {
		return nil, 0, fmt.Errorf("list the webhooks that are due: %w", err)
	}
	for _, row := range rows {
		at := laneDueAt(db.WebhookDueTimeRow{
			IsActive: row.IsActive, ProbeAt: row.ProbeAt, Format: row.Format, BurstFreeAt: row.BurstFreeAt, HoldEndsAt: row.HoldEndsAt,
			DueAt: model.Time(row.FirstDue), HeadDue: row.HeadDue,
		})
		if at != 0 && at <= now {
			lanes = append(lanes, int64(row.ID))
			// The deliveries that are due may stay in flight for a long time. Use the first one
			// that is not due yet, so that its retry still wakes the runner.
			at = model.Time(row.LaterDue)
		}
		next = next.Earlier(at)
	}
	return lanes, next, nil
}

// LaneDue is when one webhook next has work, if ever.
func LaneDue(ctx context.Context, q *db.Queries, lane int64) (model.Time, error) {
	row, err := db.OrZero(q.WebhookDueTime(ctx, model.WebhookID(lane)))
	if err != nil || row.ListenerMachine != "" {
		return 0, model.Wrap(err, "read when webhook %d is due", lane)
	}
	return laneDueAt(row), nil
}

func (e *Endpoints) dueWebhookRows(ctx context.Context, hook db.Webhook, claimed []int64, limit int64, now model.Time) ([]db.DueWebhookDelivery, error) {
	if !hook.IsActive {
		if err := e.giveUpBacklog(ctx, hook.ID); err != nil {
			return nil, err
		}
	}
	switch {
	case (hook.Format.IsChat() || hook.IsOrdered) && len(claimed) > 0:
		return nil, nil
	case hook.Format.IsChat():
		return e.nextChatRow(ctx, hook, now)
	case hook.IsOrdered:
		return e.nextOrderedRow(ctx, hook, now)
	case !hook.IsActive:
		now = atOnce
	}
	if hook.ProbeAt == 0 {
		rows, err := e.db.DueWebhookDeliveries(ctx, hook.ID, now, claimed, limit)
		return rows, model.Wrap(err, "list the due deliveries of webhook %d", hook.ID)
	}
	requested, err := e.db.DueWebhookDeliveries(ctx, hook.ID, atOnce, claimed, limit)
	if err != nil {
		return nil, fmt.Errorf("list the requested deliveries of webhook %d: %w", hook.ID, err)
	}
	if len(requested) > 0 || len(claimed) > 0 || hook.ProbeAt > now {
		return requested, nil
	}
	return e.probeRow(ctx, hook.ID)
}

// probeRow is the oldest of the waiting deliveries that have the fewest attempts.
func (e *Endpoints) probeRow(ctx context.Context, id model.WebhookID) ([]db.DueWebhookDelivery, error) {
	untried, err := e.db.UntriedWebhookDelivery(ctx, id)
	probe := db.DueWebhookDelivery(untried)
	if db.Missing(err) {
		probe, err = e.db.LeastTriedWebhookDelivery(ctx, id)
	}
	if db.Missing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("pick a delivery to probe webhook %d with: %w", id, err)
	}
	return []db.DueWebhookDelivery{probe}, nil
}
