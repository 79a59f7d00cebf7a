package webhook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"belfry/app/chat"
	"belfry/app/model"
	"belfry/app/payload"
	"belfry/app/relay"
	"belfry/app/send"
	"belfry/db"
)

// ErrStopping says that an attempt was left for the next start.
var ErrStopping = errors.New("the server is stopping")

// Task is one delivery, ready to be attempted.
type Task struct {
	Row int64
	// Stopping is closed at shutdown, which must not wait for each large body in line to have its turn.
	Stopping <-chan struct{}

	sealedURL     []byte
	to            send.Endpoint
	event         model.EventKind
	isChat        bool
	isOrdered     bool
	request       send.Webhook
	relayed       relayedTask      // in place of the request's body
	message       send.ChatWebhook // in place of the request
	attempts      int64
	firstFailedAt model.Time
}

// HoldsBackNext tells whether the next delivery becomes due only when this one has been recorded.
func (t Task) HoldsBackNext() bool { return t.isOrdered || t.isChat }

// Size is the length of its payload in bytes.
func (t Task) Size() int64 { return int64(len(t.request.Body)) + t.relayed.size }

// Outcome is an attempt that is yet to be recorded.
type Outcome struct {
	Task
	model.Attempt

	retryAfter time.Duration
	fate       chat.Fate // of a chat message
}

// Target is a webhook as its lane has read it, so that a busy lane need not read it again for each delivery.
type Target struct {
	ID     model.WebhookID
	readAt model.Time
	hook   *db.Webhook
	to     *send.Endpoint
	forge  *relay.Forge
}

// Forget has the webhook read again, since it may have changed.
func (t *Target) Forget() { *t = Target{ID: t.ID} }

// targetLife bounds how long a replaced secret goes on signing after its time.
const targetLife = time.Second

// isCurrent is false for a webhook that is failing, since a success changes that too.
func (t *Target) isCurrent(now model.Time) bool {
	return t.hook != nil && !isChangedBySuccess(*t.hook) && now.Sub(t.readAt) < targetLife
}

// WebhookTasks reads up to limit of a webhook's due deliveries, except the rows that the
// caller has already claimed. While the breaker is open, the only ones due are those
// that a person asked for and, when its time has come, one probe. A listener has none, since its command fetches them.
func (e *Endpoints) WebhookTasks(ctx context.Context, target *Target, claimed []int64, limit int64) ([]Task, error) {
	if !target.isCurrent(e.db.Now()) {
		hook, err := e.db.WebhookByID(ctx, target.ID)
		if db.Missing(err) || isListener(hook) {
			return nil, nil
		}
		if err != nil {
			return nil, fmt.Errorf("read webhook %d: %w", target.ID, err)
		}
		*target = Target{ID: hook.ID, readAt: e.db.Now(), hook: &hook}
	}
	hook, now := *target.hook, e.db.Now()
	rows, err := e.dueWebhookRows(ctx, hook, claimed, limit, now)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	if slices.ContainsFunc(rows, func(row db.DueWebhookDelivery) bool { return !fits(hook, row.RelayedSize) }) {
		err := e.db.Write(ctx, func(tx *db.Tx) error { return tx.DropUnfitWebhookDeliveries(ctx, tx.Now, hook.ID, giveUpSlice) })
		return nil, model.Wrap(err, "drop the deliveries that webhook %d cannot send", hook.ID)
	}
	return e.tasksFor(ctx, target, rows, now)
}

// AddedWebhookTasks is WebhookTasks for a delivery that has just been queued, when no other is due. It reads nothing,
// and gives no task unless the target is known to take any delivery at once.
func (e *Endpoints) AddedWebhookTasks(ctx context.Context, target *Target, added db.DueWebhookDelivery) ([]Task, error) {
	now := e.db.Now()
	if !target.isCurrent(now) {
		return nil, nil
	}
	if hook := target.hook; !hook.IsActive || hook.IsOrdered || hook.ProbeAt != 0 || !fits(*hook, added.RelayedSize) {
		return nil, nil
	}
	return e.tasksFor(ctx, target, []db.DueWebhookDelivery{added}, now)
}

func (e *Endpoints) tasksOf(ctx context.Context, hook db.Webhook, rows []db.DueWebhookDelivery, now model.Time) ([]Task, error) {
	return e.tasksFor(ctx, &Target{ID: hook.ID, hook: &hook}, rows, now)
}

func (e *Endpoints) tasksFor(ctx context.Context, target *Target, rows []db.DueWebhookDelivery, now model.Time) (_ []Task, err error) {
	hook := *target.hook
	if target.to == nil {
		if target.forge, err = e.forgeOf(ctx, hook); err != nil {
			return nil, err
		}
		to, err := e.endpointOf(ctx, hook, now)
		if err != nil {
			return nil, err
		}
		target.to = &to
	}
	tasks := make([]Task, len(rows))
	for i, row := range rows {
		task := Task{
			Row: row.ID, isOrdered: hook.IsOrdered, sealedURL: hook.SealedURL, to: *target.to,
			event: row.Event, isChat: hook.Format.IsChat(), attempts: row.Attempts, firstFailedAt: row.FirstFailedAt,
		}
		switch task.request = (send.Webhook{ID: webhookDeliveryName(row.Name, row.ID), Event: row.Event}); {
		case task.isChat:
			if task.message, err = e.chatOf(ctx, hook, task.request.ID, payload.Stored{Envelope: row.Body, DiscreetMessage: row.DiscreetMessage}); err != nil {
				return nil, err
			}
		case target.forge != nil:
			task.relayed = relayedTask{forge: target.forge, size: row.RelayedSize}
		default:
			task.request.ContentType, task.request.Body = payload.Render(hook.Format, row.Body)
		}
		tasks[i] = task
	}
	return tasks, nil
}

func (e *Endpoints) endpointOf(ctx context.Context, hook db.Webhook, now model.Time) (to send.Endpoint, err error) {
	to.PathIsSecret, to.InsecureSSL = hook.IsPathSecret, hook.IsInsecure
	if to.URL, err = e.webhookURL(hook); err != nil {
		return to, err
	}
	if to.Headers, err = e.extraHeader(hook); err != nil {
		return to, err
	}
	to.Secret, to.OldSecrets, err = e.secretsOf(ctx, e.db.Queries, hook, now)
	return to, err
}

// AttemptWebhook makes the request, and stores nothing. An error is Belfry's own, and means that no request was made.
func (e *Endpoints) AttemptWebhook(ctx context.Context, task Task) (Outcome, error) {
	o := Outcome{Task: task}
	o.request, o.message = send.Webhook{}, send.ChatWebhook{} // an outcome may wait to be recorded, and needs no payload
	if task.isChat {
		var answer chat.Outcome
		o.Attempt, answer = e.sender.SendChat(ctx, task.to, task.message, e.db.Now())
		o.fate, o.retryAfter = answer.Fate, answer.Wait
		return o, nil
	}
	request, done, err := e.loadRequest(ctx, e.largeBodies, task)
	if db.Missing(err) { // Its webhook has just been deleted, and the outcome will be dropped.
		o.Attempt = model.Attempt{At: e.db.Now(), Fault: model.FaultUnreachable, Detail: "its body is no longer stored"}
		return o, nil
	}
	if err != nil {
		return o, err
	}
	defer done()
	o.Attempt, o.retryAfter = e.sender.Send(ctx, task.to, request, e.db.Now())
	return o, nil
}
