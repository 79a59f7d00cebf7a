package webhook

import (
	"context"
	"fmt"
	"net/http"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// Fetching a delivery changes nothing, so one that is lost on the way is simply fetched again. Nothing is
// remembered until the answer comes either: the request is then signed once more, to learn what the log must hide.

// ListenerPoll is a listener with its next delivery.
type ListenerPoll struct {
	model.Webhook
	Waiting  int64
	Delivery *SignedDelivery // nil if none is due
}

// SignedDelivery is one attempt's request.
type SignedDelivery struct {
	ID       string
	Attempt  int64 // from 1
	SignedAt model.Time
	Event    model.EventKind
	Message  string
	Header   http.Header
	Body     []byte
}

// NextListenerDelivery calls write with what is due now. The body has its share of memory only until write returns.
func (e *Endpoints) NextListenerDelivery(ctx context.Context, user model.User, id model.WebhookID, run string, write func(ListenerPoll)) error {
	hook, err := runningListener(ctx, e.db.Queries, user, id, run)
	if err != nil {
		return err
	}
	var next ListenerPoll
	if next.Webhook, err = e.LoadWebhook(ctx, e.db.Queries, hook); err != nil {
		return err
	}
	rows, err := e.dueWebhookRows(ctx, hook, nil, 1, e.db.Now())
	if err != nil {
		return err
	}
	if next.Waiting, err = e.db.CountWaitingWebhookDeliveries(ctx, id); err != nil {
		return fmt.Errorf("count the waiting deliveries of listener %d: %w", id, err)
	}
	if len(rows) == 0 {
		write(next)
		return nil
	}
	logged, err := e.db.WebhookDeliveryByID(ctx, rows[0].ID, id)
	if err != nil {
		return fmt.Errorf("read delivery %d of listener %d: %w", rows[0].ID, id, err)
	}
	tasks, err := e.tasksOf(ctx, hook, rows, e.db.Now())
	if err != nil {
		return err
	}
	request, done, err := e.loadRequest(ctx, e.listenerBodies, tasks[0])
	if err != nil {
		return err
	}
	defer done()
	now := e.db.Now()
	next.Delivery = &SignedDelivery{
		ID: request.ID, Attempt: tasks[0].attempts + 1, SignedAt: now, Event: request.Event, Message: logged.Message,
		Header: send.Sign(tasks[0].to, request, now).Header, Body: request.Body,
	}
	write(next)
	return nil
}

// ListenerAnswer is what became of a SignedDelivery.
type ListenerAnswer struct {
	Delivery string     `json:"delivery"`
	Attempt  int64      `json:"attempt"`
	SignedAt model.Time `json:"signed_at"`
	send.Answer
}

// checked gives the answer as it is logged.
func (a ListenerAnswer) checked() (answer send.Answer, err error) {
	switch answer = a.Answer; {
	case a.SignedAt == 0:
		err = model.Invalid("signed_at", "is required")
	case a.Attempt < 1:
		err = model.Invalid("attempt", "is required")
	case a.DurationMS < 0 || a.DurationMS > model.ListenerLife.Milliseconds():
		err = model.Invalid("duration_ms", "must be from 0 to %d", model.ListenerLife.Milliseconds())
	case a.Status == 0:
		answer.Fault, err = input.Choose("fault", string(a.Fault), model.FaultTimedOut, model.FaultUnreachable, model.FaultCertificate)
	case a.Status < 100 || a.Status > 999:
		err = model.Invalid("status", "must be an HTTP status, or 0 if no answer came")
	}
	answer.Detail = input.OneLine(a.Detail)
	return answer, err
}

// RecordListenerAnswer logs an attempt, unless that is in the log already. It takes
// the answer of a command that has been replaced too, so that the next need not repeat the delivery.
func (e *Endpoints) RecordListenerAnswer(ctx context.Context, user model.User, id model.WebhookID, in ListenerAnswer) error {
	hook, err := ownListener(ctx, e.db.Queries, user, id)
	if err != nil {
		return err
	}
	if in.Answer, err = in.checked(); err != nil {
		return err
	}
	if err := e.noteSeen(ctx, hook); err != nil {
		return err
	}
	outcome, err := e.outcomeOf(ctx, hook, in)
	if err != nil {
		return err
	}
	return e.db.Write(ctx, func(tx *db.Tx) error {
		hook, err := ownListener(ctx, tx.Queries, user, id)
		if err != nil {
			return err
		}
		current, err := webhookDeliveryNamed(ctx, tx.Queries, id, in.Delivery)
		switch made := current.WebhookDelivery.Attempts; {
		case err != nil || in.Attempt <= made:
			return err
		case in.Attempt > made+1 || made != outcome.attempts:
			return model.Invalid("attempt", "must be %d, as the poll gave it", made+1)
		default:
			return e.recordOutcomes(ctx, tx, hook, []Outcome{outcome})
		}
	})
}

func (e *Endpoints) outcomeOf(ctx context.Context, hook db.Webhook, in ListenerAnswer) (o Outcome, err error) {
	logged, err := webhookDeliveryNamed(ctx, e.db.Queries, hook.ID, in.Delivery)
	if err != nil {
		return o, err
	}
	row, err := e.db.WebhookDeliveryToSend(ctx, logged.WebhookDelivery.ID)
	if err != nil {
		return o, db.OrNotFound(err, "delivery")
	}
	tasks, err := e.tasksOf(ctx, hook, []db.DueWebhookDelivery{db.DueWebhookDelivery(row)}, in.SignedAt)
	if err != nil {
		return o, err
	}
	o.Task = tasks[0]
	request, done, err := e.loadRequest(ctx, e.listenerBodies, o.Task)
	if err != nil {
		return o, err
	}
	defer done()
	o.Attempt, o.retryAfter = send.Sign(o.to, request, in.SignedAt).Attempt(in.Answer, e.db.Now())
	return o, nil
}
