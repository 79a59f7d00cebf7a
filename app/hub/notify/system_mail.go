package notify

import (
	"context"
	"encoding/hex"
	"fmt"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// QueueSystemMail queues a mail that is not about a thread. No setting holds it back or skips it.
// Without a mail server or an address it does nothing.
func (s *Notifier) QueueSystemMail(ctx context.Context, tx *db.Tx, mail model.SystemMail) error {
	if !s.CanSend(model.Email) || mail.To == "" {
		return nil
	}
	if err := tx.InsertSystemMail(ctx, sealJSON(s.keys, mail), tx.Now, tx.Now, mail.Notice); err != nil {
		return fmt.Errorf("store a system mail: %w", err)
	}
	if err := s.recordLinkMail(ctx, tx, mail, nil, false); err != nil {
		return err
	}
	return model.Wrap(tx.Schedule(db.SystemMailQueue, 0, tx.Now), "schedule a system mail")
}

// LettersDue is when the next system mail is to be tried, or none.
func (s *Notifier) LettersDue(ctx context.Context, q *db.Queries) (model.Time, error) {
	if !s.CanSend(model.Email) {
		return 0, nil
	}
	row, err := db.OrZero(q.FirstSystemMail(ctx))
	return s.Outage(model.Email).delay(row.DueAt), model.Wrap(err, "find the next system mail")
}

// SendLetter passes the next system mail that is due, if any, to the function deliver, and
// records the result. The mail's id is the same on every attempt.
func (s *Notifier) SendLetter(ctx context.Context, deliver func(id string, mail model.SystemMail) error) error {
	row, err := db.OrZero(s.db.FirstSystemMail(ctx))
	if err != nil {
		return fmt.Errorf("read the next system mail: %w", err)
	}
	if isDropped, err := s.dropUnreadableNoticeMail(ctx, row); isDropped || err != nil {
		return err
	}
	if row.DueAt == 0 || row.DueAt > s.db.Now() || !s.mayTryServer(model.Email) {
		return nil
	}
	mail, err := unsealJSON[model.SystemMail](s.keys, row.Content)
	if err != nil {
		return fmt.Errorf("read system mail %d: %w", row.ID, err)
	}
	failure := asFailure(deliver(hex.EncodeToString(access.HashToken(string(row.Content))[:16]), mail))
	return s.afterAttempt(ctx, model.Email, failure, int(row.Attempts)+1, func(tx *db.Tx, retryAt model.Time) error {
		isFinished := failure == nil || failure.Remedy == send.GiveUp || failure.Remedy == send.Retry && tx.Now.Sub(row.CreatedAt) >= s.cfg.GiveUpAfter
		if err := s.recordLinkMail(ctx, tx, mail, failure, isFinished); err != nil {
			return err
		}
		if isFinished {
			return model.Wrap(tx.DeleteSystemMail(ctx, row.ID), "finish system mail %d", row.ID)
		}
		return model.Wrap(tx.PostponeSystemMail(ctx, retryAt, row.ID), "postpone system mail %d", row.ID)
	})
}
