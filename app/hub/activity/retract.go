package activity

import (
	"cmp"
	"fmt"

	"belfry/app/model"
)

// DeleteLocalComment deletes a comment on a local thread; see retract.
func (a Action) DeleteLocalComment(thread model.Thread, id int64) error {
	return a.retract(thread, id, 0)
}

// DeleteForgeComment deletes a forge's comment, and remembers that, since the comment itself may arrive later.
func (a Action) DeleteForgeComment(thread model.Thread, forgeID int64) error {
	if err := a.tx.MarkNoteDeleted(a.ctx, thread.ID, forgeID); err != nil {
		return fmt.Errorf("record that note %d of thread %d is deleted: %w", forgeID, thread.ID, err)
	}
	return a.retract(thread, 0, forgeID)
}

// retract deletes a comment, known by either id, and takes it out of every inbox. What still
// waits to be sent of it is skipped when it falls due.
func (a Action) retract(thread model.Thread, id, forgeID int64) error {
	if err := a.tx.DeleteComment(a.ctx, thread.ID, id, forgeID); err != nil {
		return fmt.Errorf("delete a comment of thread %d: %w", thread.ID, err)
	}
	if err := a.tx.DeleteCommentExcerpts(a.ctx, thread.ID, cmp.Or(forgeID, id)); err != nil {
		return fmt.Errorf("erase the excerpts of a comment of thread %d: %w", thread.ID, err)
	}
	events, err := a.tx.RetractEvents(a.ctx, thread.ID, id, forgeID)
	if err != nil {
		return fmt.Errorf("retract a comment of thread %d: %w", thread.ID, err)
	}
	for _, event := range events {
		users, err := a.tx.WithdrawNotifications(a.ctx, thread.ID, event)
		if err != nil {
			return fmt.Errorf("take event %d out of the inboxes: %w", event, err)
		}
		a.nudgeInboxes(users)
	}
	a.nudge(thread)
	return nil
}
