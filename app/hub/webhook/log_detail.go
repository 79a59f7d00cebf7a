package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/app/payload"
	"belfry/app/relay"
	"belfry/db"
)

// attemptsShown limits the attempts listed for one delivery. With a probe every minute there can be thousands.
const attemptsShown = 50

// BodyPart is what can be downloaded of a delivery.
type BodyPart string

// The parts.
const (
	WholeBody   BodyPart = "body"
	FormPayload BodyPart = "payload" // the JSON in the body, which Gitea signs in place of a form
)

// WebhookDelivery is one delivery with its attempts and the start of its payload. It checks no permission:
// the webhook must come from Webhook or Webhooks, which do.
func (e *Endpoints) WebhookDelivery(ctx context.Context, hook model.Webhook, name string) (detail model.WebhookDeliveryDetail, err error) {
	row, err := webhookDeliveryNamed(ctx, e.db.Queries, hook.ID, name)
	if err != nil {
		return detail, err
	}
	detail.WebhookDelivery = webhookDeliveryOf(hook, row.WebhookDelivery, row.Name, row.Message)
	request, err := e.loggedRequest(ctx, hook, row, e.relayedStart)
	if err != nil {
		return detail, err
	}
	detail.Method, detail.Payload, detail.BodySize = request.method, string(request.Payload), max(row.RelayedSize, int64(len(request.Body)))
	if detail.ForgeDeliveryID, err = db.OrZero(e.db.ForgeDeliveryOf(ctx, row.WebhookDelivery.PayloadID)); err != nil {
		return detail, fmt.Errorf("read the forge's id of webhook delivery %d: %w", detail.Position, err)
	}
	if detail.Curl, err = e.curlOf(ctx, detail.WebhookDelivery, request); err != nil {
		return detail, err
	}
	attempts, err := e.db.WebhookAttempts(ctx, detail.Position, detail.Attempts, attemptsShown)
	if err != nil {
		return detail, fmt.Errorf("list the attempts of webhook delivery %d: %w", detail.Position, err)
	}
	detail.History = model.Map(attempts, func(a db.WebhookAttempt) model.Attempt {
		return model.Attempt{
			Number: a.Number, At: a.StartedAt, Duration: time.Duration(a.Microseconds) * time.Microsecond, URL: a.URL, Headers: a.Headers,
			Status: int(a.Status), Reply: a.Reply, Fault: a.Fault, Detail: a.Detail,
		}
	})
	return detail, nil
}

// WriteDeliveryPart calls write with the exact bytes of a part of a delivery, and the name of the file in which its curl command
// looks for them. They have their share of memory only until write returns. Like WebhookDelivery, it checks no permission.
func (e *Endpoints) WriteDeliveryPart(ctx context.Context, hook model.Webhook, name string, part BodyPart, write func(file string, content []byte) error) error {
	row, err := webhookDeliveryNamed(ctx, e.db.Queries, hook.ID, name)
	if err != nil {
		return err
	}
	done, err := awaitTurn(ctx, e.logBodies, row.RelayedSize)
	if err != nil {
		return err
	}
	defer done()
	request, err := e.loggedRequest(ctx, hook, row, e.relayedRequest)
	if err != nil {
		return err
	}
	content := request.Body
	if part == FormPayload {
		content = request.Payload
	}
	return write(part.fileOf(webhookDeliveryName(row.Name, row.WebhookDelivery.ID)), content)
}

func (p BodyPart) fileOf(delivery string) string { return delivery + "." + string(p) }

// loggedRequest is a delivery as the log shows it, without the headers that Belfry adds.
type loggedRequest struct {
	relay.Request
	method    string
	isRelayed bool
	message   *model.ChatMessage // of a chat
}

// loggedRequest goes by what is stored before it goes by the format, which may have changed since.
func (e *Endpoints) loggedRequest(ctx context.Context, hook model.Webhook, row db.WebhookDeliveryByIDRow,
	readRelayed func(context.Context, int64) (relay.Request, error),
) (request loggedRequest, err error) {
	request.method, request.isRelayed = http.MethodPost, row.RelayedSize > 0
	service := serviceOf(hook.Format)
	switch {
	case request.isRelayed:
		request.Request, err = readRelayed(ctx, row.WebhookDelivery.ID)
	case service != nil:
		stored := payload.Stored{Envelope: row.Body, DiscreetMessage: row.DiscreetMessage}
		message, err := e.chatMessage(ctx, stored, webhookDeliveryName(row.Name, row.WebhookDelivery.ID), hook.Format, hook.IsPrivateShown)
		if err != nil {
			return request, err
		}
		// Some services have part of the address in the body, so it is written for the address as it is shown.
		written := service.Write(model.ChatAddress{URL: hook.URL, Room: hook.Room}, message)
		request.method, request.message, request.Body, request.Payload = written.Method, &message, written.Body, written.Body
	default:
		contentType, body := payload.Render(hook.Format, row.Body)
		request.Request = relay.Request{Header: http.Header{"Content-Type": {contentType}}, Body: body, Payload: row.Body}
	}
	return request, err
}

// relayedStart is relayedRequest with only the first part of the body. Where there are
// more, the first is past maxCurlText even as a decoded form, so a command reads it from a file.
func (e *Endpoints) relayedStart(ctx context.Context, delivery int64) (request relay.Request, err error) {
	row, err := e.db.RelayedStart(ctx, delivery)
	if err == nil {
		err = json.Unmarshal([]byte(row.Headers), &request.Header)
	}
	if err == nil {
		request.Body, err = e.keys.AppendUnsealed(nil, row.Sealed)
	}
	// A form that ends in the middle of an escape cannot be decoded.
	if escape := bytes.LastIndexByte(request.Body, '%'); len(request.Body) == ordinaryBody && escape >= ordinaryBody-2 {
		request.Body = request.Body[:escape]
	}
	request.Payload = forge.Payload(request.Body)
	return request, model.Wrap(err, "read the start of the relayed payload of delivery %d", delivery)
}
