package webhook

import (
	"context"
	"fmt"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// A listener is a webhook whose deliveries Belfry does not send. `belfry listen` fetches each one,
// forwards it, and reports the answer. Its URL has not passed the guard, and so it can never change into any other webhook.

const (
	// seenEvery spares the writer: most polls change nothing.
	seenEvery = 45 * time.Second
	// A listener that has not been seen for this long is not connected.
	absentAfter = 2 * time.Minute

	listenerPruneBatch = 10
)

func isListener(row db.Webhook) bool { return row.ListenerMachine != "" }

// listenerOf is nil for any other webhook.
func listenerOf(row db.Webhook, now model.Time) *model.Listener {
	if !isListener(row) {
		return nil
	}
	return &model.Listener{
		UserID: row.CreatorUserID, Machine: row.ListenerMachine, SeenAt: row.ListenerSeenAt,
		IsConnected: row.ListenerRun != "" && now.Sub(row.ListenerSeenAt) < absentAfter,
	}
}

func markSeen(ctx context.Context, tx *db.Tx, row *db.Webhook) error {
	row.ListenerSeenAt = tx.Now
	err := tx.SetListener(ctx, db.SetListenerParams{
		ID: row.ID, ListenerMachine: row.ListenerMachine, ListenerRun: row.ListenerRun, ListenerSeenAt: row.ListenerSeenAt, ListenerSecret: row.ListenerSecret,
	})
	return model.Wrap(err, "mark listener %d as seen", row.ID)
}

// forgetFailures is for a listener that comes back. The time that it was away must not
// count towards giving up on a delivery, or towards switching it off.
func forgetFailures(ctx context.Context, tx *db.Tx, row *db.Webhook) error {
	if !row.IsActive {
		return nil
	}
	if err := resetHealth(ctx, tx, row); err != nil {
		return err
	}
	if err := tx.RestartWebhookRetries(ctx, row.ID); err != nil {
		return fmt.Errorf("restart the retries of listener %d: %w", row.ID, err)
	}
	if err := tx.SaveWebhook(ctx, *row); err != nil {
		return fmt.Errorf("save the health of listener %d: %w", row.ID, err)
	}
	return wakeWebhook(tx, row.ID)
}

// StopListener records that a command has ended. The listener stays, and its deliveries wait.
func (e *Endpoints) StopListener(ctx context.Context, user model.User, id model.WebhookID, run string) error {
	return e.db.Write(ctx, func(tx *db.Tx) error {
		row, err := runningListener(ctx, tx.Queries, user, id, run)
		if err != nil {
			return err
		}
		row.ListenerRun = ""
		if err := markSeen(ctx, tx, &row); err != nil {
			return err
		}
		return wakeWebhook(tx, id)
	})
}

// ownListener finds a listener for its creator, while they administer its owner.
func ownListener(ctx context.Context, q *db.Queries, user model.User, id model.WebhookID) (db.Webhook, error) {
	row, err := db.OrZero(q.WebhookByID(ctx, id))
	if err != nil {
		return row, fmt.Errorf("read webhook %d: %w", id, err)
	}
	if !isListener(row) || row.CreatorUserID != user.ID {
		return row, model.Refuse(model.KindNotFound, "listener not found: it was deleted, or went unused for %d days", model.ListenerLife/(24*time.Hour))
	}
	if _, err = webhookFor(ctx, q, user, id); model.KindOf(err) == model.KindNotFound {
		return row, model.Refuse(model.KindNotFound, "you no longer administer what this listener is for")
	}
	return row, err
}

// runningListener is ownListener for the command that started it last.
func runningListener(ctx context.Context, q *db.Queries, user model.User, id model.WebhookID, run string) (db.Webhook, error) {
	row, err := ownListener(ctx, q, user, id)
	switch {
	case err != nil:
		return row, err
	case run == "":
		return row, model.Invalid("run", "is required")
	case run != row.ListenerRun:
		return row, model.Refuse(model.KindConflict, "another belfry listen has taken over this listener")
	default:
		return row, nil
	}
}

// PruneListeners deletes one batch of the listeners that have long been unused.
func (e *Endpoints) PruneListeners(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, e.db, func(tx *db.Tx) (bool, error) {
		ids, err := tx.UnusedListeners(ctx, tx.Now.Add(-model.ListenerLife), listenerPruneBatch)
		if err != nil {
			return false, fmt.Errorf("list the unused listeners: %w", err)
		}
		return len(ids) == listenerPruneBatch, db.WriteEach(tx, ids, func(tx *db.Tx, id model.WebhookID) error { return deleteWebhook(ctx, tx, id) })
	})
}
