package webhook

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"

	"golang.org/x/sync/semaphore"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/app/payload"
	"belfry/app/relay"
	"belfry/app/send"
	"belfry/db"
)

// A forge's body can have 25 MB, so it is read only for the attempt that sends it. Those over
// ordinaryBody take turns, and have no more than largeBodies bytes in memory together.
const (
	ordinaryBody = 256 << 10
	largeBodies  = 32 << 20
)

// storeRelayed stores a forge's webhook. Of the event it needs the header, and what the log is to be searched by.
func (e *Endpoints) storeRelayed(ctx context.Context, tx *db.Tx, event relay.Event, body, fingerprint []byte, message string) (payloadID int64, err error) {
	headers, err := json.Marshal(event.Header)
	if err == nil {
		payloadID, err = tx.InsertRelayedSummary(ctx, db.InsertRelayedSummaryParams{
			Name: payload.NewEventID(tx.Now), Message: message, RelayedSize: int64(len(body)), RepoName: event.Repo.Name, ThreadRef: cmp.Or(event.Ref, event.Tag),
		})
	}
	if err == nil {
		err = tx.InsertRelayedPayload(ctx, payloadID, fingerprint, event.DeliveryID, string(headers))
	}
	for part := range slices.Chunk(body, ordinaryBody) {
		if err == nil {
			err = tx.InsertRelayedPart(ctx, payloadID, e.keys.SealBytes(part))
		}
	}
	return payloadID, model.Wrap(err, "store a relayed webhook")
}

// relayedRequest reads a delivery's payload that is a forge's webhook. It does not go by
// the payload's id, since SQLite gives that of a deleted one to the next, which may be anyone's.
func (e *Endpoints) relayedRequest(ctx context.Context, delivery int64) (request relay.Request, err error) {
	row, err := e.db.RelayedPayload(ctx, delivery)
	if err == nil {
		err = json.Unmarshal([]byte(row.Headers), &request.Header)
	}
	if err == nil {
		request.Body = make([]byte, 0, row.RelayedSize)
		err = e.db.EachRelayedPart(ctx, delivery, func(sealed []byte) (err error) {
			request.Body, err = e.keys.AppendUnsealed(request.Body, sealed)
			return err
		})
	}
	if err == nil && int64(len(request.Body)) != row.RelayedSize {
		err = sql.ErrNoRows // it was deleted between the two queries
	}
	request.Payload = forge.Payload(request.Body)
	return request, model.Wrap(err, "read the relayed payload of delivery %d", delivery)
}

// awaitTurn waits until a relayed body of this size may be in memory. The caller calls done when it has let go of the body.
func awaitTurn(ctx context.Context, bodies *semaphore.Weighted, size int64) (done func(), err error) {
	if size <= ordinaryBody {
		return func() {}, nil
	}
	if err := bodies.Acquire(ctx, size); err != nil {
		return nil, fmt.Errorf("wait to read a large body: %w", err)
	}
	return func() { bodies.Release(size) }, nil
}

// relayedTask is what a task knows of a forge's webhook before the attempt.
type relayedTask struct {
	forge *relay.Forge
	size  int64
}

// loadRequest completes a task's request. The caller calls done when it has been sent.
func (e *Endpoints) loadRequest(ctx context.Context, bodies *semaphore.Weighted, task Task) (request send.Webhook, done func(), err error) {
	request = task.request
	if done, err = awaitTurn(ctx, bodies, task.relayed.size); err != nil || task.relayed.forge == nil {
		return request, done, err
	}
	select {
	case <-task.Stopping:
		done()
		return request, nil, ErrStopping
	default:
	}
	stored, err := e.relayedRequest(ctx, task.Row)
	if err != nil {
		done()
		return request, nil, err
	}
	request.ContentType, request.Body = "application/json", stored.Body
	request.ForgeHeader, request.ForgeProof = task.relayed.forge.Spell(stored.Header), task.relayed.forge.Sign(stored, task.to.Secret)
	return request, done, nil
}

// forgeOf is nil unless the webhook is a relay.
func (e *Endpoints) forgeOf(ctx context.Context, hook db.Webhook) (*relay.Forge, error) {
	if hook.Format != model.FormatForge {
		return nil, nil
	}
	connection, err := e.db.ConnectionByID(ctx, hook.ConnectionID)
	if err != nil {
		return nil, fmt.Errorf("read the connection of webhook %d: %w", hook.ID, err)
	}
	return relay.Of(connection.Kind), nil
}

// fits tells whether a webhook can send a payload. It may have become a relay, or ceased to be one, since that was stored.
func fits(hook db.Webhook, relayedSize int64) bool {
	return (relayedSize > 0) == (hook.Format == model.FormatForge)
}
