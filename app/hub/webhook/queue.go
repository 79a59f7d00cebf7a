package webhook

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"belfry/app/model"
	"belfry/app/payload"
	"belfry/app/rules"
	"belfry/db"
)

// atOnce is the due time of a delivery that a person is waiting to see. It sorts
// before any backlog, and is sent even while the breaker is open.
const atOnce model.Time = 1

// subscriber is as much of a webhook as queueing an event needs.
type subscriber = db.WebhooksOfRepoRow

// QueueEvent writes an event's deliveries, where the filters let it through. A webhook that Belfry switched off gets
// one too, already marked as failed, so that it can be recovered later.
func QueueEvent(ctx context.Context, tx *db.Tx, event model.Event) error {
	if event.IsEcho || event.IsInternal || event.Thread.IsConfidential || event.Thread.IsPersonal || rules.RuleFor(event.Kind).IsSecret {
		return nil
	}
	hooks, err := tx.WebhooksOfRepo(ctx, event.Thread.Repo.OrgID, event.Thread.Repo.ID)
	if err != nil {
		return fmt.Errorf("list the webhooks of repository %d: %w", event.Thread.Repo.ID, err)
	}
	hooks = slices.DeleteFunc(hooks, func(hook subscriber) bool { return !model.SplitEvents(hook.Events).Has(event.Kind) })
	now, later, err := byFilter(ctx, tx, event, hooks)
	if err != nil || len(now)+len(later) == 0 {
		return err
	}
	envelope, discreet := payload.Of(event, rules.Message(event)), ""
	if !rules.IsPublic(event.Thread) {
		discreet = rules.DiscreetMessage(event)
	}
	if err := awaitPaths(ctx, tx, event, envelope, discreet, later); err != nil || len(now) == 0 {
		return err
	}
	if err := releaseEarlier(ctx, tx, event.Thread, now); err != nil {
		return err
	}
	row := payloadRow(envelope, discreet, event.Thread)
	payloadID, err := tx.InsertWebhookPayload(ctx, row)
	if err != nil {
		return fmt.Errorf("store the webhook payload of event %d: %w", event.ID, err)
	}
	return queueDeliveries(ctx, tx, queuedPayload{id: payloadID, event: event.Kind, row: &row}, now...)
}

// payloadRow has the thread, if there is one, for the log's search.
func payloadRow(envelope payload.Envelope, discreet string, thread model.Thread) db.InsertWebhookPayloadParams {
	return db.InsertWebhookPayloadParams{
		Name: envelope.ID, Message: envelope.Message, DiscreetMessage: discreet, Body: envelope.JSON(), RepoName: thread.Repo.FullName, ThreadRef: thread.Ref,
	}
}

// queuedPayload is a stored payload.
type queuedPayload struct {
	id    int64
	event model.EventKind
	row   *db.InsertWebhookPayloadParams // if it is at hand, lanes that are running need not read it
}

func (p queuedPayload) delivery(id int64) *db.DueWebhookDelivery {
	if p.row == nil {
		return nil
	}
	return &db.DueWebhookDelivery{ID: id, Event: p.event, Name: p.row.Name, Body: p.row.Body, DiscreetMessage: p.row.DiscreetMessage}
}

// queueDeliveries gives each webhook a delivery of the payload. Behind an open breaker it waits for the next probe.
func queueDeliveries(ctx context.Context, tx *db.Tx, p queuedPayload, hooks ...subscriber) error {
	var active []subscriber
	for _, hook := range hooks {
		if hook.IsActive {
			active = append(active, hook)
		} else if _, err := tx.InsertWebhookDelivery(ctx, db.InsertWebhookDeliveryParams{
			WebhookID: hook.ID, PayloadID: p.id, Event: p.event, Status: model.WebhookFailed, CreatedAt: tx.Now, FinishedAt: tx.Now,
		}); err != nil {
			return fmt.Errorf("log payload %d as missed by webhook %d: %w", p.id, hook.ID, err)
		}
	}
	first, err := tx.InsertPendingWebhookDeliveries(ctx, p.id, p.event, model.Map(active, func(hook subscriber) model.WebhookID { return hook.ID }))
	if err != nil {
		return fmt.Errorf("queue payload %d: %w", p.id, err)
	}
	var dueNow []db.Added
	for i, hook := range active {
		if hook.ProbeAt == 0 {
			dueNow = append(dueNow, db.Added{Lane: int64(hook.ID), Delivery: p.delivery(first + int64(i))})
		} else if err := tx.Schedule(db.WebhookQueue, int64(hook.ID), hook.ProbeAt); err != nil {
			return fmt.Errorf("schedule the probe of webhook %d: %w", hook.ID, err)
		}
	}
	return model.Wrap(tx.ScheduleAdded(db.WebhookQueue, dueNow), "schedule the webhooks of payload %d", p.id)
}

func pendingDelivery(tx *db.Tx, hook model.WebhookID, payloadID int64, event model.EventKind, due model.Time) db.InsertWebhookDeliveryParams {
	return db.InsertWebhookDeliveryParams{
		WebhookID: hook, PayloadID: payloadID, Event: event, Status: model.WebhookPending, DueAt: due, CreatedAt: tx.Now,
	}
}

// PingWebhook sends a ping through the same queue as any event. A webhook that is
// switched off gets one attempt, so that it can be tested before it is switched on.
func (e *Endpoints) PingWebhook(ctx context.Context, user model.User, id model.WebhookID) (ping model.WebhookDelivery, err error) {
	err = e.withWebhook(ctx, user, id, func(tx *db.Tx, row db.Webhook) error {
		hook, err := e.LoadWebhook(ctx, tx.Queries, row)
		if err != nil {
			return err
		}
		ping, err = e.queuePing(ctx, tx, hook, user)
		return err
	})
	return ping, err
}

func (e *Endpoints) queuePing(ctx context.Context, tx *db.Tx, hook model.Webhook, user model.User) (model.WebhookDelivery, error) {
	if hook.Format == model.FormatForge {
		return e.queueRelayPing(ctx, tx, hook, user)
	}
	envelope := payload.Ping(int64(hook.ID), hook.Owner.Name(), hook.Owner.Repo, user.Person(), tx.Now)
	var discreet string
	if repo := hook.Owner.Repo; repo.ID == 0 || repo.IsPrivate {
		discreet = user.Login + " tested a webhook"
	}
	payloadID, err := tx.InsertWebhookPayload(ctx, payloadRow(envelope, discreet, model.Thread{}))
	if err != nil {
		return model.WebhookDelivery{}, fmt.Errorf("store the ping for webhook %d: %w", hook.ID, err)
	}
	return queueAndWake(ctx, tx, hook, pendingDelivery(tx, hook.ID, payloadID, model.Ping, atOnce))
}

func queueAndWake(ctx context.Context, tx *db.Tx, hook model.Webhook, delivery db.InsertWebhookDeliveryParams) (model.WebhookDelivery, error) {
	id, err := tx.InsertWebhookDelivery(ctx, delivery)
	if err != nil {
		return model.WebhookDelivery{}, fmt.Errorf("queue a delivery for webhook %d: %w", hook.ID, err)
	}
	row, err := tx.WebhookDeliveryByID(ctx, id, hook.ID)
	if err != nil {
		return model.WebhookDelivery{}, fmt.Errorf("read delivery %d of webhook %d: %w", id, hook.ID, err)
	}
	return webhookDeliveryOf(hook, row.WebhookDelivery, row.Name, row.Message), wakeWebhook(tx, hook.ID)
}

// webhookDeliveryName is a delivery's id as receivers see it. The event's id makes it unique
// beyond this database. The row id at its end lets Belfry look it up without another index.
func webhookDeliveryName(eventID string, row int64) string {
	return "dlv_" + strings.TrimPrefix(eventID, "evt_") + "_" + strconv.FormatInt(row, 10)
}

func webhookDeliveryNamed(ctx context.Context, q *db.Queries, hook model.WebhookID, name string) (db.WebhookDeliveryByIDRow, error) {
	id, _ := strconv.ParseInt(name[strings.LastIndex(name, "_")+1:], 10, 64)
	row, err := q.WebhookDeliveryByID(ctx, id, hook)
	if err != nil {
		return row, db.OrNotFound(err, "delivery")
	}
	if !strings.EqualFold(name, webhookDeliveryName(row.Name, id)) {
		return row, model.NotFound("delivery")
	}
	return row, nil
}

// wakeWebhook makes the webhook's lane query its deliveries again, and discard those that it had read ahead.
func wakeWebhook(tx *db.Tx, id model.WebhookID) error {
	return model.Wrap(tx.Schedule(db.WebhookQueue, int64(id), tx.Now), "schedule webhook %d", id)
}
