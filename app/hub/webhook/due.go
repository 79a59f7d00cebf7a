package webhook

import (
	"context"
	"fmt"
	"time"

	"belfry/app/chat"
	"belfry/app/model"
	"belfry/app/payload"
	"belfry/app/send"
	"belfry/db"
)

// rotationOverlap is how long deliveries are still signed with the old secret as well, after a rotation.
const rotationOverlap = 24 * time.Hour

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

// laneDueAt adds to webhookDueAt what a chat webhook waits for.
func laneDueAt(w db.WebhookDueTimeRow) model.Time {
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
			IsActive: row.IsActive, ProbeAt: row.ProbeAt, Format: row.Format, BurstFreeAt: row.BurstFreeAt, HoldEndsAt: row.HoldEndsAt, DueAt: model.Time(row.FirstDue),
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
	if err != nil {
		return 0, fmt.Errorf("read when webhook %d is due: %w", lane, err)
	}
	return laneDueAt(row), nil
}

// Task is one delivery, ready to be attempted.
type Task struct {
	Row int64

	sealedURL     []byte
	to            send.Endpoint
	event         model.EventKind
	isChat        bool
	request       send.Webhook
	message       send.ChatWebhook // in place of the request
	attempts      int64
	firstFailedAt model.Time
}

// Size is the length of its payload in bytes.
func (t Task) Size() int64 { return int64(len(t.request.Body)) }

// Outcome is an attempt that is yet to be recorded.
type Outcome struct {
	Task
	model.Attempt

	retryAfter time.Duration
	fate       chat.Fate // of a chat message
}

// WebhookTasks reads up to limit of a webhook's due deliveries, except the rows that the
// caller has already claimed. While the breaker is open, the only ones due are those
// that a person asked for and, when its time has come, one probe.
func (e *Endpoints) WebhookTasks(ctx context.Context, id model.WebhookID, claimed []int64, limit int64) ([]Task, error) {
	hook, err := e.db.WebhookByID(ctx, id)
	if db.Missing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read webhook %d: %w", id, err)
	}
	now := e.db.Now()
	rows, err := e.dueWebhookRows(ctx, hook, claimed, limit, now)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, nil
	}
	to, err := e.endpointOf(ctx, hook, now)
	if err != nil {
		return nil, err
	}
	tasks := make([]Task, len(rows))
	for i, row := range rows {
		task := Task{Row: row.ID, sealedURL: hook.SealedURL, to: to, event: row.Event, isChat: hook.Format.IsChat(), attempts: row.Attempts, firstFailedAt: row.FirstFailedAt}
		if name := webhookDeliveryName(row.Name, row.ID); task.isChat {
			if task.message, err = e.chatOf(ctx, hook, name, payload.Stored{Envelope: row.Body, DiscreetMessage: row.DiscreetMessage}); err != nil {
				return nil, err
			}
		} else {
			task.request = send.Webhook{ID: name, Event: row.Event}
			task.request.ContentType, task.request.Body = payload.Render(hook.Format, row.Body)
		}
		tasks[i] = task
	}
	return tasks, nil
}

func (e *Endpoints) dueWebhookRows(ctx context.Context, hook db.Webhook, claimed []int64, limit int64, now model.Time) ([]db.DueWebhookDelivery, error) {
	if !hook.IsActive {
		if err := e.giveUpBacklog(ctx, hook.ID); err != nil {
			return nil, err
		}
	}
	switch {
	case hook.Format.IsChat() && len(claimed) > 0:
		return nil, nil
	case hook.Format.IsChat():
		return e.nextChatRow(ctx, hook, now)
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

func (e *Endpoints) probeRow(ctx context.Context, id model.WebhookID) ([]db.DueWebhookDelivery, error) {
	probe, err := e.db.LeastTriedWebhookDelivery(ctx, id)
	if db.Missing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("pick a delivery to probe webhook %d with: %w", id, err)
	}
	return []db.DueWebhookDelivery{probe}, nil
}

func (e *Endpoints) endpointOf(ctx context.Context, hook db.Webhook, now model.Time) (to send.Endpoint, err error) {
	to.PathIsSecret, to.InsecureSSL = hook.IsPathSecret, hook.IsInsecure
	if to.URL, err = e.webhookURL(hook); err != nil {
		return to, err
	}
	to.Secret, to.OldSecrets, err = e.secretsOf(ctx, e.db.Queries, hook, now)
	return to, err
}

// AttemptWebhook makes the request, and stores nothing.
func (e *Endpoints) AttemptWebhook(ctx context.Context, task Task) Outcome {
	o := Outcome{Task: task}
	o.request, o.message = send.Webhook{}, send.ChatWebhook{} // an outcome may wait to be recorded, and needs no payload
	if task.isChat {
		var answer chat.Outcome
		o.Attempt, answer = e.sender.SendChat(ctx, task.to, task.message, e.db.Now())
		o.fate, o.retryAfter = answer.Fate, answer.Wait
	} else {
		o.Attempt, o.retryAfter = e.sender.Send(ctx, task.to, task.request, e.db.Now())
	}
	return o
}
