package account

import (
	"context"
	"fmt"
	"strings"
	"time"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

const (
	confirmLink     linkPurpose = "confirm"
	confirmLifetime             = 24 * time.Hour
)

// RequestEmail mails a confirmation link to someone's new address. The address changes only when the link is used.
func (s *Accounts) RequestEmail(ctx context.Context, user model.User, check PasswordCheck, address string) (err error) {
	if !s.notifier.CanSend(model.Email) {
		return model.Invalid("email", "cannot be confirmed, since this Belfry has no mail server; an administrator can change it")
	}
	requested := user
	if requested.Email, err = input.ParseEmail("email", address); err != nil {
		return err
	}
	if strings.EqualFold(requested.Email, user.Email) {
		return model.Invalid("email", "is your address already")
	}
	if err := s.confirmPassword(ctx, user, check); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if err := checkEmailIsFree(ctx, tx.Queries, requested.Email, user.ID); err != nil {
			return err
		}
		if err := countLinkRequest(ctx, tx, confirmLink, user.Login); err != nil {
			return err
		}
		if err := tx.DeleteLinks(ctx, string(confirmLink), user.ID); err != nil {
			return fmt.Errorf("revoke the confirmation links of user %d: %w", user.ID, err)
		}
		link, err := s.addLink(ctx, tx, confirmLink, requested, confirmLifetime)
		if err != nil {
			return err
		}
		return s.mailLink(ctx, tx, model.SystemMail{
			To: requested.Email, Subject: "Confirm your address for Belfry", Action: "Confirm this address", Link: link,
			Body: fmt.Sprintf("The Belfry account %s would like its mail sent to this address.\n\nThe link works for a day. If that is not you, ignore this mail.", user.Login),
		})
	})
}

// PendingEmail is the address that waits for a user to confirm it, if there is one.
func (s *Accounts) PendingEmail(ctx context.Context, user model.User) (string, error) {
	address, err := db.OrZero(s.db.LinkedEmail(ctx, user.ID, string(confirmLink), s.db.Now()))
	return address, model.Wrap(err, "read the unconfirmed address of user %d", user.ID)
}

// CancelEmailRequest takes back a change of address that has not been confirmed.
func (s *Accounts) CancelEmailRequest(ctx context.Context, user model.User) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return model.Wrap(tx.DeleteLinks(ctx, string(confirmLink), user.ID), "revoke the confirmation links of user %d", user.ID)
	})
}

// ConfirmLinkUser is the account that a link concerns, with the address that it would get.
func (s *Accounts) ConfirmLinkUser(ctx context.Context, token string) (model.User, error) {
	link, err := s.validLink(ctx, s.db.Queries, confirmLink, token)
	if err != nil {
		return model.User{}, err
	}
	if err := checkStillFree(ctx, s.db.Queries, link); err != nil {
		return model.User{}, err
	}
	row, err := s.db.UserByID(ctx, link.UserID)
	if err != nil {
		return model.User{}, fmt.Errorf("read user %d: %w", link.UserID, err)
	}
	row.Email = link.Email
	return model.User(row), nil
}

// ConfirmEmail gives an account the address to which a link was mailed.
func (s *Accounts) ConfirmEmail(ctx context.Context, token string) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		link, err := s.useLink(ctx, tx, confirmLink, token)
		if err != nil {
			return err
		}
		if err := checkStillFree(ctx, tx.Queries, link); err != nil {
			return err
		}
		return s.changeEmail(ctx, tx, link.UserID, link.Email)
	})
}

// checkStillFree refuses a confirmation link whose address another account has taken since it was mailed.
func checkStillFree(ctx context.Context, q *db.Queries, link db.Link) error {
	isTaken, err := IsEmailTaken(ctx, q, link.Email, link.UserID)
	if isTaken {
		return model.Refuse(model.KindInvalid, "Another account has taken the address %s since this link was mailed, so your address stays as it was. Choose another in your account settings.", link.Email)
	}
	return err
}

// SetEmail is an administrator's change of address, which needs no confirming.
func (s *Accounts) SetEmail(ctx context.Context, user model.User, address string) error {
	address, err := input.ParseEmail("email", address)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error { return s.changeEmail(ctx, tx, user.ID, address) })
}

// changeEmail sets an account's address. If it differs from the old one, that address is
// notified and the links that were mailed to it are revoked.
func (s *Accounts) changeEmail(ctx context.Context, tx *db.Tx, id model.UserID, address string) error {
	user, err := tx.UserByID(ctx, id)
	if err != nil {
		return db.OrNotFound(err, "user")
	}
	if err := checkEmailIsFree(ctx, tx.Queries, address, id); err != nil {
		return err
	}
	if err := tx.SetUserEmail(ctx, address, id); err != nil {
		return fmt.Errorf("set the address of user %d: %w", id, err)
	}
	if strings.EqualFold(user.Email, address) {
		return nil
	}
	if err := revokeLinks(ctx, tx, id); err != nil {
		return err
	}
	return s.notifier.QueueSystemMail(ctx, tx, model.SystemMail{
		To: user.Email, Subject: "Your address for Belfry has changed",
		Body: fmt.Sprintf("Mail for the Belfry account %s now goes to %s.\n\nIf you did not expect this, tell your administrator.", user.Login, address),
	})
}
