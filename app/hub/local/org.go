package local

import (
	"context"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// CreateOrg makes a local organization, which its creator administers.
func (s *Local) CreateOrg(ctx context.Context, user model.User, login string) (model.Org, error) {
	name, err := input.ParseOwnerName("login", login)
	if err != nil {
		return model.Org{}, err
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (model.Org, error) {
		if _, err := tx.OrgBySlug(ctx, name); !db.Missing(err) {
			return model.Org{}, db.OrTaken(err, "login", name)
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
	org, err := access.AdministeredOrgFor(ctx, tx.Queries, user, slug)
	if err != nil {
		return org, err
	}
	return org, onlyLocal(org.ConnectionID, org.Name)
}

// Membership names one person's place in one team.
type Membership struct{ Org, Team, Login string }

// AddTeamMember puts someone in a team, which the first member creates. A team
// can be asked and mentioned; it gives no access.
func (s *Local) AddTeamMember(ctx context.Context, user model.User, m Membership) error {
	name, err := input.ParseName("team", m.Team)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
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
func (s *Local) RemoveTeamMember(ctx context.Context, user model.User, m Membership) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		org, member, err := m.resolve(ctx, tx, user)
		if err != nil {
			return err
		}
		team, err := tx.TeamByName(ctx, org.ID, strings.TrimSpace(m.Team))
		if err != nil {
			return db.OrNotFound(err, "team")
		}
		return tx.RemoveTeamMember(ctx, team.ID, member)
	})
}

func (m Membership) resolve(ctx context.Context, tx *db.Tx, user model.User) (model.Org, model.PersonID, error) {
	org, err := localOrgFor(ctx, tx, user, m.Org)
	if err != nil {
		return org, 0, err
	}
	member, err := access.UserNamed(ctx, tx.Queries, m.Login)
	return org, member.Person().ID, err
}
