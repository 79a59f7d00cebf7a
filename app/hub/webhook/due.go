package webhook

import (
	"context"
	"time"

	"belfry/app/model"
	"belfry/app/payload"
	"belfry/app/send"
	"belfry/db"
)

// rotationOverlap is how long a replaced secret goes on signing.
const rotationOverlap = 24 * time.Hour

// webhookDueAt is when a webhook next has work, given its earliest delivery.
// While the breaker is open that is the next probe, whatever the delivery says.
func webhookDueAt(earliest, probeAt model.Time) model.Time {
	if earliest > atOnce && probeAt != 0 {
		return probeAt
	}
	return earliest
}

// DueLanes lists the webhooks with work at now, and the next time at which any has more.
func DueLanes(ctx context.Context, q *db.Queries, now model.Time) (lanes []int64, next model.Time, err error) {
	rows, err := q.WebhookDueTimes(ctx, now)
	for _, row := range rows {
		at := webhookDueAt(model.Time(row.FirstDue), row.ProbeAt)
		if at != 0 && at <= now {
			lanes = append(lanes, int64(row.ID))
			// What is due may be in flight for long, and must not hide a retry behind it.
			at = model.Time(row.LaterDue)
		}
		next = next.Earlier(at)
	}
	return lanes, next, err
}

// LaneDue is when one webhook next has work, if ever.
func LaneDue(ctx context.Context, q *db.Queries, lane int64) (model.Time, error) {
	row, err := db.OrZero(q.WebhookDueTime(ctx, model.WebhookID(lane)))
	return webhookDueAt(row.DueAt, row.ProbeAt), err
}

// Task is one delivery, ready to be attempted.
type Task struct {
	Row int64

	sealedURL     []byte
	to            send.Endpoint
	request       send.Webhook
	attempts      int64
	firstFailedAt model.Time
}

// Outcome is an attempt that is yet to be recorded.
type Outcome struct {
	Task
	model.Attempt

	retryAfter time.Duration
}

// WebhookTasks reads up to limit of a webhook's due deliveries, but for the rows
// that the caller already holds. With the breaker open, the only ones due are
// those that a person asked for and, when its time has come, one probe.
func (s *Endpoints) WebhookTasks(ctx context.Context, id model.WebhookID, held []int64, limit int64) ([]Task, error) {
	hook, err := s.db.WebhookByID(ctx, id)
	if db.Missing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	now := s.db.Now()
	rows, err := s.dueWebhookRows(ctx, hook, held, limit, now)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	to, err := s.endpointOf(hook, now)
	if err != nil {
		return nil, err
	}
	tasks := make([]Task, len(rows))
	for i, row := range rows {
		request := send.Webhook{ID: webhookDeliveryName(row.Name, row.ID), Event: row.Event}
		if request.ContentType, request.Body, err = payload.Render(hook.Format, row.Body, s.cfg.BaseURL); err != nil {
			return nil, err
		}
		tasks[i] = Task{Row: row.ID, sealedURL: hook.SealedURL, to: to, request: request, attempts: row.Attempts, firstFailedAt: row.FirstFailedAt}
	}
	return tasks, nil
}

func (s *Endpoints) dueWebhookRows(ctx context.Context, hook db.Webhook, held []int64, limit int64, now model.Time) ([]db.DueWebhookDelivery, error) {
	if hook.ProbeAt == 0 {
		return s.db.DueWebhookDeliveries(ctx, hook.ID, now, held, limit)
	}
	asked, err := s.db.DueWebhookDeliveries(ctx, hook.ID, atOnce, held, limit)
	if err != nil || len(asked)+len(held) > 0 || hook.ProbeAt > now {
		return asked, err
	}
	probe, err := s.db.LeastTriedWebhookDelivery(ctx, hook.ID)
	if db.Missing(err) {
		return nil, nil
	}
	return []db.DueWebhookDelivery{probe}, err
}

func (s *Endpoints) endpointOf(hook db.Webhook, now model.Time) (to send.Endpoint, err error) {
	to.PathIsSecret, to.InsecureSSL = hook.IsPathSecret, hook.IsInsecure
	if to.URL, err = s.webhookURL(hook); err != nil {
		return to, err
	}
	if to.Secret, err = s.keys.Unseal(hook.SealedSecret); err != nil {
		return to, err
	}
	if now < hook.RotatedAt.Add(rotationOverlap) {
		to.OldSecret, err = s.keys.Unseal(hook.SealedOldSecret)
	}
	return to, err
}

// AttemptWebhook makes the request, and stores nothing.
func (s *Endpoints) AttemptWebhook(ctx context.Context, task Task) Outcome {
	attempt, retryAfter := s.sender.Send(ctx, task.to, task.request, s.db.Now())
	return Outcome{task, attempt, retryAfter}
}
