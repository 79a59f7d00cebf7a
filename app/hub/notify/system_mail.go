package notify

import (
	"context"
	"encoding/hex"
	"encoding/json"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// LetterLane is the lane of the mail queue that sends letters. No user has its number.
const LetterLane = -1

// PostLetter queues a single mail. It passes no decision: no schedule holds it.
// Without a mail server or an address it does nothing.
func (s *Notifier) PostLetter(ctx context.Context, tx *db.Tx, letter model.Letter) error {
	if !s.CanSend(model.Email) || letter.To == "" {
		return nil
	}
	content, err := json.Marshal(letter)
	if err != nil {
		return err
	}
	if err := tx.InsertLetter(ctx, s.keys.Seal(string(content)), tx.Now, tx.Now); err != nil {
		return err
	}
	return tx.Schedule(db.MailQueue, LetterLane, tx.Now)
}

// LettersDue is when the next letter is to be tried, or none.
func (s *Notifier) LettersDue(ctx context.Context, q *db.Queries) (model.Time, error) {
	if !s.CanSend(model.Email) {
		return 0, nil
	}
	row, err := db.OrZero(q.FirstLetter(ctx))
	return s.Outage(model.Email).delay(row.DueAt), err
}

// SendLetter gives the first letter that is due, if any, to deliver, with an id
// that is the same on every attempt, and records the result.
func (s *Notifier) SendLetter(ctx context.Context, deliver func(id string, letter model.Letter) error) error {
	row, err := db.OrZero(s.db.FirstLetter(ctx))
	if err != nil || row.DueAt == 0 || row.DueAt > s.db.Now() || !s.MayAttempt(model.Email) {
		return err
	}
	var letter model.Letter
	content, err := s.keys.Unseal(row.Content)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(content), &letter); err != nil {
		return err
	}
	failure := asFailure(deliver(hex.EncodeToString(access.HashToken(string(row.Content))[:16]), letter))
	return s.afterAttempt(ctx, model.Email, failure, int(row.Attempts)+1, func(tx *db.Tx, retryAt model.Time) error {
		if failure == nil || failure.Remedy == send.GiveUp || failure.Remedy == send.Retry && tx.Now.Sub(row.CreatedAt) >= s.cfg.GiveUpAfter {
			return tx.DeleteLetter(ctx, row.ID)
		}
		return tx.PostponeLetter(ctx, retryAt, row.ID)
	})
}
