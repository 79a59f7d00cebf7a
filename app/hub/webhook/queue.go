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
	payloadID, err := tx.InsertWebhookPayload(ctx, payloadRow(envelope, discreet, event.Thread))
	if err != nil {
		return fmt.Errorf("store the webhook payload of event %d: %w", event.ID, err)
	}
	return queueDeliveries(ctx, tx, payloadID, event.Kind, now...)
}

// payloadRow has the thread, if there is one, for the log's search.
func payloadRow(envelope payload.Envelope, discreet string, thread model.Thread) db.InsertWebhookPayloadParams {
	return db.InsertWebhookPayloadParams{
		Name: envelope.ID, Message: envelope.Message, DiscreetMessage: discreet, Body: envelope.JSON(), RepoName: thread.Repo.FullName, ThreadRef: thread.Ref,
	}
}

// queueDeliveries gives each webhook a delivery of the payload. Behind an open breaker it waits for the next probe.
func queueDeliveries(ctx context.Context, tx *db.Tx, payloadID int64, event model.EventKind, hooks ...subscriber) error {
	var active []model.WebhookID
	var dueNow []int64
	for _, hook := range hooks {
		var err error
		switch {
		case !hook.IsActive:
			_, err = tx.InsertWebhookDelivery(ctx, db.InsertWebhookDeliveryParams{
				WebhookID: hook.ID, PayloadID: payloadID, Event: event, Status: model.WebhookFailed, CreatedAt: tx.Now, FinishedAt: tx.Now,
			})
		case hook.ProbeAt != 0:
			active, err = append(active, hook.ID), tx.Schedule(db.WebhookQueue, int64(hook.ID), hook.ProbeAt)
		default:
			active, dueNow = append(active, hook.ID), append(dueNow, int64(hook.ID))
		}
		if err != nil {
			return fmt.Errorf("queue payload %d for webhook %d: %w", payloadID, hook.ID, err)
		}
	}
	if err := tx.InsertPendingWebhookDeliveries(ctx, payloadID, event, active); err != nil {
		return fmt.Errorf("queue payload %d: %w", payloadID, err)
	}
	return model.Wrap(tx.ScheduleAdded(db.WebhookQueue, dueNow), "schedule the webhooks of payload %d", payloadID)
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
