package conversation

import (
	"context"
	"fmt"

	"belfry/app/forge"
	"belfry/app/hub/access"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

// apply stores a reply as its author's next poll would, so that their own pages show it at
// once. Everyone else is told when the team's webhook or sync, or their own token, brings it.
func (v *visit) apply(ctx context.Context, change forge.Change) error {
	if change.Action == "" {
		return nil
	}
	// The description may have other news, which is for the webhook or the poll to announce.
	change.HasSequel = true
	owner := activity.Owner{UserID: v.user.ID, Telling: activity.NotTold}
	return v.db.Write(ctx, func(tx *db.Tx) error {
		// What was deleted with the token while the forge was answering must not come back.
		isCurrent, err := tx.IsOwnTokenCurrent(ctx, v.token.ID, v.token.Secret)
		if err != nil || !isCurrent {
			return model.Wrap(err, "check that own token %d is still there", v.token.ID)
		}
		if _, err := access.ThreadFor(ctx, tx.Queries, v.user, v.thread.ID); err != nil {
			return unlessNotFound(err)
		}
		if _, err := v.ingester.ApplyForOwner(ctx, tx, v.connection, change, owner); err != nil {
			return fmt.Errorf("apply a reply to thread %d: %w", v.thread.ID, err)
		}
		// If someone else's token has brought the reply first, applying it again has read nothing.
		reading := v.activity.Begin(ctx, tx, v.user.Person())
		reading.At = min(change.When(), tx.Now)
		if err := reading.MarkEarlierRead(v.thread); err != nil {
			return err
		}
		v.live.NudgeThread(tx, v.thread.ID)
		v.live.NudgeInboxes(tx, model.Recipient{UserID: v.user.ID})
		// A forge reads its own notification only for an answer that is given on its pages.
		return access.MarkOnForge(ctx, tx, v.user.ID, model.MarkedRead, v.thread.ID)
	})
}

func unlessNotFound(err error) error {
	if model.KindOf(err) == model.KindNotFound {
		return nil
	}
	return err
}
