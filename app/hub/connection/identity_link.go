package connection

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// IdentityLink describes the link of an account on a forge. If it has none, that is not found.
func (f *Forges) IdentityLink(ctx context.Context, connection model.ConnectionID, forgeID int64) (model.IdentityLink, error) {
	person, err := f.db.PersonOnForge(ctx, connection, forgeID)
	if err != nil {
		return model.IdentityLink{}, db.OrNotFound(err, "identity")
	}
	return f.linkOf(ctx, person.ID)
}

// OwnIdentityLink describes one of a user's own links.
func (f *Forges) OwnIdentityLink(ctx context.Context, user model.User, person model.PersonID) (model.IdentityLink, error) {
	link, err := f.linkOf(ctx, person)
	if err == nil && link.User.ID != user.ID {
		return model.IdentityLink{}, model.NotFound("identity")
	}
	return link, err
}

func (f *Forges) linkOf(ctx context.Context, person model.PersonID) (model.IdentityLink, error) {
	row, err := f.db.IdentityLink(ctx, person)
	return model.IdentityLink{
		Connection: row.Connection.Model(), ForgeID: row.ForgeID, ForgeLogin: row.ForgeLogin, User: model.User(row.User),
		IsOnlyWayIn: row.IsOnlyWayIn, IsOnlyAdmission: row.IsOnlyAdmission,
	}, db.OrNotFound(err, "identity")
}
