package local

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"belfry/app/model"
	"belfry/db"
)

const idempotencyLifetime = 24 * time.Hour

// runOnce runs an action of a Belfry account. Under an idempotency key its
// result is stored in the same transaction, and a repeat gets that result.
func runOnce[T any](ctx context.Context, s *Local, actor model.Actor, do func(action) (T, error)) (T, error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (result T, err error) {
		a := action{s.activity.Begin(ctx, tx, actor.Person()), ctx, tx}
		if actor.IdempotencyKey == "" {
			return do(a)
		}
		earlier, err := tx.IdempotentAnswer(ctx, actor.ID, actor.IdempotencyKey)
		switch {
		case err == nil && bytes.Equal(earlier.Fingerprint, actor.Fingerprint):
			err = json.Unmarshal(earlier.Answer, &result)
			return result, err
		case err == nil:
			return result, model.Invalid("Idempotency-Key", "was already used for a different request")
		case !db.Missing(err):
			return result, err
		}
		if result, err = do(a); err != nil {
			return result, err
		}
		answer, err := json.Marshal(result)
		if err != nil {
			return result, err
		}
		return result, tx.InsertIdempotentAnswer(ctx, db.InsertIdempotentAnswerParams{
			UserID: actor.ID, Name: actor.IdempotencyKey, Fingerprint: actor.Fingerprint, Answer: answer,
			ExpiresAt: tx.Now.Add(idempotencyLifetime),
		})
	})
}
