package hub

import (
	"context"
	"errors"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// AccountDetails describes an account, for its owner or an administrator.
func (h *Hub) AccountDetails(ctx context.Context, user model.User) (details model.AccountDetails, err error) {
	if details.Profile, err = h.profile(ctx, user); err != nil {
		return details, err
	}
	if details.PendingEmail, err = db.OrZero(h.db.LinkedEmail(ctx, user.ID, string(confirmLink), h.Now())); err != nil {
		return details, err
	}
	if details.Sessions, err = h.db.CountSessions(ctx, user.ID, h.Now()); err != nil {
		return details, err
	}
	tokens, err := h.db.TokensOf(ctx, user.ID)
	details.Tokens = each(tokens, func(t db.TokensOfRow) model.APIToken { return model.APIToken(t) })
	return details, err
}

func (h *Hub) profile(ctx context.Context, user model.User) (model.Profile, error) {
	hasPassword, err := h.db.HasPassword(ctx, user.ID)
	if err != nil {
		return model.Profile{}, err
	}
	rows, err := h.db.ForgeIdentitiesOf(ctx, user.ID)
	return model.Profile{User: user, HasPassword: hasPassword, Identities: each(rows, func(r db.ForgeIdentitiesOfRow) model.TiedIdentity {
		return model.TiedIdentity{PersonID: r.ID, ForgeID: r.ForgeID, Login: r.Login, Connection: r.Name, Kind: r.Kind}
	})}, err
}

// Proof is the password that someone types again before a grave change, and from where.
type Proof struct{ Password, ClientIP string }

// checkProof asks nothing of an account that has no password.
func (h *Hub) checkProof(ctx context.Context, user model.User, proof Proof) error {
	if has, err := h.db.HasPassword(ctx, user.ID); !has {
		return err
	}
	err := h.checkPassword(ctx, user, proof.Password, proof.ClientIP)
	if errors.Is(err, errWrongPassword) {
		return model.Invalid("current_password", "is not your password")
	}
	return err
}

// ChangePassword sets a password. It ends the account's sessions and starts a new one.
func (h *Hub) ChangePassword(ctx context.Context, user model.User, proof Proof, password string) (Session, error) {
	if err := h.checkProof(ctx, user, proof); err != nil {
		return Session{}, err
	}
	hash, err := h.hashPassword(password)
	if err != nil {
		return Session{}, err
	}
	return db.Writing(ctx, h.db, func(tx *db.Tx) (Session, error) { return replacePassword(ctx, tx, user.ID, hash, "") })
}

func replacePassword(ctx context.Context, tx *db.Tx, user model.UserID, hash []byte, browserZone string) (Session, error) {
	if err := errors.Join(tx.SetPassword(ctx, user, hash), lockOut(ctx, tx, user)); err != nil {
		return Session{}, err
	}
	return startSession(ctx, tx, user, browserZone)
}

// lockOut ends an account's sessions, and the links that could start one or lead to that.
func lockOut(ctx context.Context, tx *db.Tx, user model.UserID) error {
	return errors.Join(tx.DeleteUserSessions(ctx, user), tx.DeleteUserLinks(ctx, user))
}

// SignOutEverywhere ends all of an account's sessions. Its API tokens go on working.
func (h *Hub) SignOutEverywhere(ctx context.Context, user model.User) error {
	return h.db.Write(ctx, func(tx *db.Tx) error { return lockOut(ctx, tx, user.ID) })
}

// SetTimezone moves someone, with their hours and whatever those hold.
func (h *Hub) SetTimezone(ctx context.Context, user model.User, name string) error {
	zone, err := input.ParseZone(name)
	if err != nil {
		return err
	}
	return h.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.SetTimezone(ctx, zone, user.ID); err != nil {
			return err
		}
		return h.changeSettingsIn(ctx, tx, user.ID, func(*rules.Settings) {})
	})
}

// DeleteOwnAccount deletes the account of someone who has typed its login and its password.
func (h *Hub) DeleteOwnAccount(ctx context.Context, user model.User, typed string, proof Proof) error {
	if err := CheckTypedName(typed, user.Login); err != nil {
		return err
	}
	if err := h.checkProof(ctx, user, proof); err != nil {
		return err
	}
	return h.DeleteUser(ctx, user.Login)
}

// CheckTypedName guards what cannot be undone: the person must have typed the name of what goes.
func CheckTypedName(typed, name string) error {
	if !strings.EqualFold(strings.TrimSpace(typed), name) {
		return model.Invalid("confirm", "type %s to confirm", name)
	}
	return nil
}
