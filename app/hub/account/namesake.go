package account

import (
	"context"
	"slices"

	"belfry/app/model"
)

// Namesakes looks for accounts with a newcomer's login or address. They may be the newcomer's own,
// but neither proves that: on some forges people can give themselves any login and any address.
func (s *Accounts) Namesakes(ctx context.Context, login, email string) (found model.Namesakes, err error) {
	byLogin, err := s.usersByLoginOrEmail(ctx, login)
	if err != nil {
		return found, err
	}
	byEmail, err := usersWithEmail(ctx, s.db.Queries, email)
	if err != nil {
		return found, err
	}
	found.IsLoginTaken, found.IsEmailTaken = len(byLogin) > 0, len(byEmail) > 0
	for _, user := range slices.Concat(byEmail, byLogin) {
		profile, err := s.profile(ctx, user)
		if err != nil {
			return found, err
		}
		if profile.IsInvited() && user.SuspendedAt == 0 {
			found.Invited = user.Login
			break
		}
	}
	return found, nil
}
