package account

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// AccountDetails describes an account, for its owner or an administrator.
func (s *Accounts) AccountDetails(ctx context.Context, user model.User) (details model.AccountDetails, err error) {
	if details.Profile, err = s.profile(ctx, user); err != nil {
		return details, err
	}
	if details.PendingEmail, err = s.PendingEmail(ctx, user); err != nil {
		return details, err
	}
	if details.PendingMail, err = s.linkMail(ctx, user.ID, confirmLink); err != nil {
		return details, err
	}
	if details.EmailSharers, err = s.emailSharers(ctx, user); err != nil {
		return details, err
	}
	if details.Sessions, err = s.db.CountSessions(ctx, user.ID, s.db.Now()); err != nil {
		return details, fmt.Errorf("count the sessions of user %d: %w", user.ID, err)
	}
	details.Tokens, err = s.apiTokens(ctx, user.ID)
	return details, err
}

func (s *Accounts) profile(ctx context.Context, user model.User) (model.Profile, error) {
	hasPassword, err := s.hasPassword(ctx, user.ID)
	if err != nil {
		return model.Profile{}, err
	}
	rows, err := s.db.ForgeIdentitiesOf(ctx, user.ID)
	if err != nil {
		return model.Profile{}, fmt.Errorf("list the forge accounts of user %d: %w", user.ID, err)
	}
	mail, err := s.linkMail(ctx, user.ID, passwordLink)
	if err != nil {
		return model.Profile{}, err
	}
	return model.Profile{User: user, HasPassword: hasPassword, PasswordMail: mail, Identities: model.Map(rows, func(r db.ForgeIdentitiesOfRow) model.LinkedIdentity {
		return model.LinkedIdentity{PersonID: r.ID, ForgeID: r.ForgeID, Login: r.Login, Connection: r.Name, Kind: r.Kind}
	})}, nil
}
