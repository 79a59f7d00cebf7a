package account

import (
	"context"
	"errors"
	"fmt"
	"time"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

const (
	resetLifetime   = time.Hour
	maxLinkRequests = 5 // an hour, for one account and purpose
)

var errTooManyLinks = model.Refuse(model.KindTooMany, "Belfry mails at most %d such links an hour. Try again later.", maxLinkRequests)

// RequestReset mails a link that sets a password, if name is the login or the
// address of an account. The result is the same whether or not it is.
func (s *Accounts) RequestReset(ctx context.Context, name, clientIP string) error {
	name, err := input.ParseLine("login", name)
	if err != nil {
		return err
	}
	// Resets share the sign-in limiter. No login contains a space, so this key cannot collide with an account's.
	if !s.signIns.try(attemptKey("password reset", clientIP), s.db.Now()) {
		return model.Refuse(model.KindTooMany, "Too many requests: the limit is %d a minute. Wait a minute and try again.", maxAttempts)
	}
	users, err := s.usersByLoginOrEmail(ctx, name)
	if err != nil {
		return err
	}
	if len(users) == 0 {
		users = []model.User{{Login: name}}
	}
	for _, user := range users {
		if err := s.mailReset(ctx, user); err != nil {
			return err
		}
	}
	return nil
}

func (s *Accounts) mailReset(ctx context.Context, user model.User) error {
	err := s.db.Write(ctx, func(tx *db.Tx) error {
		// A request for an unknown name is counted too. Both cases then write to the disk,
		// so the response time does not reveal whether the account exists.
		if err := countLinkRequest(ctx, tx, passwordLink, user.Login); err != nil {
			return err
		}
		if user.Email == "" || user.SuspendedAt != 0 {
			return nil
		}
		link, err := s.addLink(ctx, tx, passwordLink, user, resetLifetime)
		if err != nil {
			return err
		}
		return s.mailLink(ctx, tx, model.SystemMail{
			To: user.Email, Subject: "Reset your Belfry password", Action: "Choose a new password", Link: link,
			Body: fmt.Sprintf("Someone asked to reset the password of the Belfry account %s.\n\nThe link works once, within an hour. If that was not you, ignore this mail: nothing has changed.", user.Login),
		})
	})
	// A login and its address share this limit, so reporting it would reveal that they belong together.
	if errors.Is(err, errTooManyLinks) {
		return nil
	}
	return err
}

// countLinkRequest keeps Belfry from being used to flood a mailbox.
func countLinkRequest(ctx context.Context, tx *db.Tx, purpose linkPurpose, login string) error {
	if err := tx.PruneLinkRequests(ctx, tx.Now.Add(-time.Hour)); err != nil {
		return fmt.Errorf("prune old link requests: %w", err)
	}
	subject := access.HashToken(string(purpose) + " " + input.Keyword(login))
	recent, err := tx.CountLinkRequests(ctx, subject)
	if err != nil {
		return fmt.Errorf("count the requests for a %s link: %w", purpose, err)
	}
	if recent >= maxLinkRequests {
		return errTooManyLinks
	}
	return model.Wrap(tx.InsertLinkRequest(ctx, subject, tx.Now), "record a request for a %s link", purpose)
}
