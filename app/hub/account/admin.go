package account

import (
	"context"
	"fmt"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

const profilesPerPage = 100

// Profiles lists a page of accounts in order of login, starting after the login given as after.
// If search is set, it lists only those that have it in their login, address or login on a forge.
// next is the value of after for the following page, and is empty on the last page.
func (s *Accounts) Profiles(ctx context.Context, search, after string) (profiles []model.Profile, next string, err error) {
	rows, err := s.db.SearchUsers(ctx, after, input.Keyword(search), profilesPerPage+1)
	if err != nil {
		return nil, "", fmt.Errorf("search the accounts: %w", err)
	}
	if len(rows) > profilesPerPage {
		rows, next = rows[:profilesPerPage], rows[profilesPerPage-1].Login
	}
	profiles = make([]model.Profile, len(rows))
	for i, row := range rows {
		if profiles[i], err = s.profile(ctx, model.User(row)); err != nil {
			return nil, "", err
		}
	}
	return profiles, next, nil
}

// SuggestedLogins are what an administrator's form offers where it asks for an account.
func (s *Accounts) SuggestedLogins(ctx context.Context) ([]string, error) {
	logins, err := s.db.ActiveLogins(ctx)
	return logins, model.Wrap(err, "list the logins")
}

// Invite makes an account, and the link with which its owner claims it.
func (s *Accounts) Invite(ctx context.Context, admin model.User, in NewUser, byMail bool) (model.Invitation, error) {
	a, err := s.parseAccount(in)
	if err != nil {
		return model.Invitation{}, err
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (model.Invitation, error) {
		user, err := Add(ctx, tx, a)
		if err != nil {
			return model.Invitation{}, err
		}
		return s.invite(ctx, tx, admin, user, byMail)
	})
}

// RenewPasswordLink makes a link that sets an account's password, and revokes the earlier ones.
func (s *Accounts) RenewPasswordLink(ctx context.Context, admin, user model.User, byMail bool) (model.Invitation, error) {
	if user.SuspendedAt != 0 {
		return model.Invitation{}, model.Refuse(model.KindInvalid, "this account is suspended; restore it first")
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (model.Invitation, error) {
		if err := tx.DeleteLinks(ctx, string(passwordLink), user.ID); err != nil {
			return model.Invitation{}, fmt.Errorf("revoke the password links of user %d: %w", user.ID, err)
		}
		if err := endInvitationNotice(ctx, tx, user.ID); err != nil {
			return model.Invitation{}, err
		}
		return s.invite(ctx, tx, admin, user, byMail)
	})
}

func (s *Accounts) invite(ctx context.Context, tx *db.Tx, admin, user model.User, byMail bool) (model.Invitation, error) {
	link, err := s.addLink(ctx, tx, passwordLink, user, linkLifetime)
	if err != nil {
		return model.Invitation{}, err
	}
	invitation := model.Invitation{User: user, Link: link, IsMailed: byMail && s.notifier.CanSend(model.Email) && user.Email != ""}
	if !invitation.IsMailed {
		return invitation, nil
	}
	return invitation, s.mailLink(ctx, tx, model.SystemMail{
		To: user.Email, Subject: admin.Login + " invites you to sign in to Belfry", Action: "Choose a password", Link: link, Invitee: user.Login,
		Body: fmt.Sprintf("Belfry gathers your review requests, mentions and failed checks in one inbox. Your login there is %s.\n\nThe link works once, within seven days.", user.Login),
	})
}

// SetAdmin grants or removes an account's administrator rights.
func (s *Accounts) SetAdmin(ctx context.Context, user model.User, isAdmin bool) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if !isAdmin {
			if err := KeepAnAdmin(ctx, tx, user); err != nil {
				return err
			}
		}
		return model.Wrap(tx.SetUserAdmin(ctx, isAdmin, user.ID), "set the administrator rights of user %d", user.ID)
	})
}

// Suspend locks someone out and stops everything that would be sent to them. It deletes none of their data.
func (s *Accounts) Suspend(ctx context.Context, admin, user model.User) error {
	if admin.ID == user.ID {
		return model.Refuse(model.KindInvalid, "you cannot suspend yourself")
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if err := KeepAnAdmin(ctx, tx, user); err != nil {
			return err
		}
		if err := tx.SetUserSuspension(ctx, tx.Now, user.ID); err != nil {
			return fmt.Errorf("suspend user %d: %w", user.ID, err)
		}
		return lockOut(ctx, tx, user.ID)
	})
}

// Restore ends a suspension. It does not exempt the account from the rule for leavers.
func (s *Accounts) Restore(ctx context.Context, user model.User) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if err := EndLeaverNotice(ctx, tx, user.ID); err != nil {
			return err
		}
		return model.Wrap(tx.SetUserSuspension(ctx, 0, user.ID), "restore user %d", user.ID)
	})
}
