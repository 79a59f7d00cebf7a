package hub

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"belfry/app/model"
	"belfry/db"
)

const idempotencyLifetime = 24 * time.Hour

// act is someone doing something, inside one transaction. Its methods, in the
// act_ files, are the actions that local repositories and connected forges
// share. They check no permission, and each announces only what is news.
type act struct {
	ctx   context.Context
	hub   *Hub
	tx    *db.Tx
	actor model.Person
	// at is when it happened: now, or by the forge's clock.
	at model.Time
	// isQuiet brings the state up to date and tells nobody.
	isQuiet bool
	// onEmit, if set, learns of each event and how many people heard of it.
	onEmit func(kind model.EventKind, people int)
}

// locally runs an action of a Belfry account. Under an idempotency key its
// result is stored in the same transaction, and a repeat gets that result.
func locally[T any](ctx context.Context, h *Hub, actor model.Actor, action func(act) (T, error)) (T, error) {
	return db.Writing(ctx, h.db, func(tx *db.Tx) (result T, err error) {
		a := act{ctx: ctx, hub: h, tx: tx, actor: actor.Person(), at: tx.Now}
		if actor.IdempotencyKey == "" {
			return action(a)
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
		if result, err = action(a); err != nil {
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

// isNews records a fact about a thread as announced, and tells whether it was not before.
func (a act) isNews(thread model.Thread, fact string) (bool, error) {
	added, err := a.tx.Announce(a.ctx, thread.ID, fact)
	return added > 0, err
}

// subscribe gives a person a reason to hear of a thread. It does not undo an unsubscribe.
func (a act) subscribe(thread model.Thread, person model.PersonID, reason model.Reason) error {
	if person == 0 || reason == 0 {
		return nil
	}
	return a.tx.AddParticipant(a.ctx, thread.ID, person, model.Reasons(reason))
}

// save stores a changed thread.
func (a act) save(thread *model.Thread) error {
	thread.UpdatedAt = max(thread.UpdatedAt, a.at)
	a.hub.nudgeThread(a.tx, thread.ID)
	return a.tx.SaveThread(a.ctx, *thread)
}
