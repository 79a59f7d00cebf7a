package local

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// IdempotencyLifetime is how long an idempotency key gives its first answer.
const IdempotencyLifetime = 24 * time.Hour

// ErrKeyReused refuses a request other than the one that its idempotency key was first used for.
var ErrKeyReused = model.Invalid("Idempotency-Key", "was already used for a different request")

// runOnce runs an action of a Belfry account in a transaction. If the request has an
// Idempotency-Key, the result is stored in that transaction, and a repeat of the request gets
// the stored result without running the action again.
func runOnce[T any](ctx context.Context, l *Local, actor model.Actor, do func(action) (T, error)) (T, error) {
	return db.Writing(ctx, l.db, func(tx *db.Tx) (result T, err error) {
		a := action{l.activity.Begin(ctx, tx, actor.Person()), ctx, tx}
		if actor.IdempotencyKey == "" {
			return do(a)
		}
		earlier, err := tx.IdempotentAnswer(ctx, actor.ID, actor.IdempotencyKey)
		if err == nil {
			return replayAnswer[T](actor, earlier.Fingerprint, earlier.Answer)
		}
		if !db.Missing(err) {
			return result, fmt.Errorf("look up an idempotency key of user %d: %w", actor.ID, err)
		}
		if result, err = do(a); err != nil {
			return result, err
		}
		answer, err := json.Marshal(result)
		if err != nil {
			return result, fmt.Errorf("encode the answer for an idempotency key of user %d: %w", actor.ID, err)
		}
		err = tx.InsertIdempotentAnswer(ctx, db.InsertIdempotentAnswerParams{
			UserID: actor.ID, Name: actor.IdempotencyKey, Fingerprint: actor.Fingerprint, Answer: answer,
			ExpiresAt: tx.Now.Add(IdempotencyLifetime),
		})
		return result, model.Wrap(err, "store the answer for an idempotency key of user %d", actor.ID)
	})
}

// replayAnswer decodes the result that was stored under the actor's idempotency key. It refuses
// a request other than the one that the key was first used for.
func replayAnswer[T any](actor model.Actor, fingerprint, answer []byte) (result T, err error) {
	if !bytes.Equal(fingerprint, actor.Fingerprint) {
		return result, ErrKeyReused
	}
	err = json.Unmarshal(answer, &result)
	return result, model.Wrap(err, "decode the answer for an idempotency key of user %d", actor.ID)
}

// PruneIdempotencyKeys deletes one slice of the keys that have expired, and tells whether there may be more.
func (l *Local) PruneIdempotencyKeys(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, l.db, func(tx *db.Tx) (bool, error) {
		keys, err := tx.PruneIdempotencyKeys(ctx, tx.Now)
		return keys > 0, model.Wrap(err, "prune idempotency keys")
	})
}
