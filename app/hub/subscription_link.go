package hub

import (
	"context"
	"crypto/hmac"
	"encoding/base64"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

var errBadUnsubscribeLink = model.Refuse(model.KindNotFound, "This unsubscribe link is incomplete, or its thread is gone.")

// UnsubscribeURL is where someone leaves one thread without signing in. It never expires.
func (h *Hub) UnsubscribeURL(user model.UserID, thread model.ThreadID) string {
	return h.cfg.BaseURL + "/unsubscribe/" + h.unsubscribeToken(user, thread)
}

func (h *Hub) unsubscribeToken(user model.UserID, thread model.ThreadID) string {
	subject := fmt.Sprintf("%d-%d", user, thread)
	return subject + "-" + base64.RawURLEncoding.EncodeToString(h.keys.sign("unsubscribe", []byte(subject))[:18])
}

// LinkedSubscription is what an unsubscribe link stands for.
type LinkedSubscription struct {
	Thread         model.Thread // empty if the link's owner may no longer read it
	IsUnsubscribed bool
}

// ReadUnsubscribeLink tells what a link stands for, and changes nothing.
func (h *Hub) ReadUnsubscribeLink(ctx context.Context, token string) (s LinkedSubscription, err error) {
	user, thread, err := h.openUnsubscribeToken(ctx, h.db.Queries, token)
	if err != nil {
		return s, err
	}
	if s.Thread, err = threadFor(ctx, h.db.Queries, user, thread); err != nil && model.KindOf(err) != model.KindNotFound {
		return s, err
	}
	s.IsUnsubscribed, err = h.db.IsUnsubscribed(ctx, thread, user.ID)
	return s, err
}

// UseUnsubscribeLink unsubscribes the link's owner from its thread, or undoes that.
func (h *Hub) UseUnsubscribeLink(ctx context.Context, token string, undo bool) error {
	return h.db.Write(ctx, func(tx *db.Tx) error {
		user, thread, err := h.openUnsubscribeToken(ctx, tx.Queries, token)
		if err != nil {
			return err
		}
		if undo {
			return tx.DeleteUnsubscribe(ctx, thread, user.ID)
		}
		return tx.InsertUnsubscribe(ctx, thread, user.ID)
	})
}

// openUnsubscribeToken compares the whole token with the one that Belfry would
// make, so that no other spelling of it works.
func (h *Hub) openUnsubscribeToken(ctx context.Context, q *db.Queries, token string) (model.User, model.ThreadID, error) {
	var user model.UserID
	var thread model.ThreadID
	if _, err := fmt.Sscanf(token, "%d-%d-", &user, &thread); err != nil || !hmac.Equal([]byte(token), []byte(h.unsubscribeToken(user, thread))) {
		return model.User{}, 0, errBadUnsubscribeLink
	}
	row, err := q.UserByID(ctx, user)
	if err == nil {
		_, err = q.ThreadRow(ctx, thread)
	}
	if db.Missing(err) {
		err = errBadUnsubscribeLink
	}
	return model.User(row), thread, err
}
