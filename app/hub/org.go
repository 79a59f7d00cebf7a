package hub

import (
	"context"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// CreateOrg makes a local organization, which its creator administers.
func (h *Hub) CreateOrg(ctx context.Context, user model.User, login string) (model.Org, error) {
	name, err := input.ParseOwnerName("login", login)
	if err != nil {
		return model.Org{}, err
	}
	return db.Writing(ctx, h.db, func(tx *db.Tx) (model.Org, error) {
		if _, err := tx.OrgBySlug(ctx, name); !db.Missing(err) {
			return model.Org{}, orTaken(err, "login", name)
		}
		row, err := tx.InsertOrg(ctx, 0, 0, name, name)
		if err != nil {
			return model.Org{}, err
		}
		return model.Org(row), tx.AddOrgAdmin(ctx, row.ID, user.Person().ID)
	})
}

// localOrgFor finds a local organization for someone who administers it.
func localOrgFor(ctx context.Context, tx *db.Tx, user model.User, slug string) (model.Org, error) {
	org, err := orgFor(ctx, tx.Queries, user, slug, tx.AdministersOrg)
	if err != nil {
		return org, err
	}
	return org, onlyLocal(org.ConnectionID, org.Name)
}

// Membership names one person's place in one team.
type Membership struct{ Org, Team, Login string }

// AddTeamMember puts someone in a team, which the first member creates. A team
// can be asked and mentioned; it gives no access.
func (h *Hub) AddTeamMember(ctx context.Context, user model.User, m Membership) error {
	name, err := input.ParseName("team", m.Team)
	if err != nil {
		return err
	}
	return h.db.Write(ctx, func(tx *db.Tx) error {
		org, member, err := m.resolve(ctx, tx, user)
		if err != nil {
			return err
		}
		team, err := tx.EnsureTeam(ctx, org.ID, 0, name)
		if err != nil {
			return err
		}
		return tx.AddTeamMember(ctx, team.ID, member)
	})
}

// RemoveTeamMember takes someone out of a team.
func (h *Hub) RemoveTeamMember(ctx context.Context, user model.User, m Membership) error {
	return h.db.Write(ctx, func(tx *db.Tx) error {
		org, member, err := m.resolve(ctx, tx, user)
		if err != nil {
			return err
		}
		team, err := tx.TeamByName(ctx, org.ID, strings.TrimSpace(m.Team))
		if err != nil {
			return orNotFound(err, "team")
		}
		return tx.RemoveTeamMember(ctx, team.ID, member)
	})
}

func (m Membership) resolve(ctx context.Context, tx *db.Tx, user model.User) (model.Org, model.PersonID, error) {
	org, err := localOrgFor(ctx, tx, user, m.Org)
	if err != nil {
		return org, 0, err
	}
	member, err := userNamed(ctx, tx.Queries, m.Login)
	return org, member.Person().ID, err
}
