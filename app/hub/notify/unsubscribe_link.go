package notify

import (
	"context"
	"crypto/hmac"
	"encoding/base64"
	"fmt"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

var errBadUnsubscribeLink = model.Refuse(model.KindNotFound, "This unsubscribe link is incomplete, or its thread is gone.")

// UnsubscribeURL is where someone leaves one thread without signing in. It never expires.
func (s *Notifier) UnsubscribeURL(user model.UserID, thread model.ThreadID) string {
	return s.cfg.BaseURL + "/unsubscribe/" + s.unsubscribeToken(user, thread)
}

func (s *Notifier) unsubscribeToken(user model.UserID, thread model.ThreadID) string {
	subject := fmt.Sprintf("%d-%d", user, thread)
	return subject + "-" + base64.RawURLEncoding.EncodeToString(s.keys.Sign("unsubscribe", []byte(subject))[:18])
}

// LinkedSubscription is what an unsubscribe link stands for.
type LinkedSubscription struct {
	Thread         model.Thread // empty if the link's owner may no longer read it
	IsUnsubscribed bool
}

// ReadUnsubscribeLink tells what a link stands for, and changes nothing.
func (s *Notifier) ReadUnsubscribeLink(ctx context.Context, token string) (link LinkedSubscription, err error) {
	user, thread, err := s.openUnsubscribeToken(ctx, s.db.Queries, token)
	if err != nil {
		return link, err
	}
	if link.Thread, err = access.ThreadFor(ctx, s.db.Queries, user, thread); err != nil && model.KindOf(err) != model.KindNotFound {
		return link, err
	}
	link.IsUnsubscribed, err = s.db.IsUnsubscribed(ctx, thread, user.ID)
	return link, model.Wrap(err, "read the subscription to thread %d", thread)
}

// UseUnsubscribeLink unsubscribes the link's owner from its thread, or undoes that.
func (s *Notifier) UseUnsubscribeLink(ctx context.Context, token string, undo bool) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		user, thread, err := s.openUnsubscribeToken(ctx, tx.Queries, token)
		if err != nil {
			return err
		}
		return SetUnsubscribed(ctx, tx, user.ID, thread, !undo)
	})
}

// SetUnsubscribed records that someone has left a thread or has come back, here and on its forge.
func SetUnsubscribed(ctx context.Context, tx *db.Tx, user model.UserID, thread model.ThreadID, isUnsubscribed bool) error {
	record, mark := tx.DeleteUnsubscribe, model.MarkedSubscribed
	if isUnsubscribed {
		record, mark = tx.InsertUnsubscribe, model.MarkedUnsubscribed
	}
	if err := record(ctx, thread, user); err != nil {
		return fmt.Errorf("record that user %d has %s on thread %d: %w", user, mark, thread, err)
	}
	return access.MarkOnForge(ctx, tx, user, mark, thread)
}

// openUnsubscribeToken compares the whole token with the one that Belfry would
// make, so that no other spelling of it works.
func (s *Notifier) openUnsubscribeToken(ctx context.Context, q *db.Queries, token string) (model.User, model.ThreadID, error) {
	var user model.UserID
	var thread model.ThreadID
	if _, err := fmt.Sscanf(token, "%d-%d-", &user, &thread); err != nil || !hmac.Equal([]byte(token), []byte(s.unsubscribeToken(user, thread))) {
		return model.User{}, 0, errBadUnsubscribeLink
	}
	row, err := q.UserByID(ctx, user)
	if err == nil {
		_, err = q.ThreadRow(ctx, thread)
	}
	if db.Missing(err) {
		return model.User{}, 0, errBadUnsubscribeLink
	}
	return model.User(row), thread, model.Wrap(err, "read the user and thread of an unsubscribe link")
}
