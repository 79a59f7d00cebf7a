package local

import (
	"context"
	"fmt"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// CreateOrg makes a local organization, which its creator administers.
func (l *Local) CreateOrg(ctx context.Context, user model.User, login string) (model.Org, error) {
	name, err := input.ParseOwnerName("login", login)
	if err != nil {
		return model.Org{}, err
	}
	return db.Writing(ctx, l.db, func(tx *db.Tx) (model.Org, error) {
		if _, err := tx.OrgBySlug(ctx, name); !db.Missing(err) {
			return model.Org{}, db.OrTaken(err, "login", name)
		}
		row, err := tx.InsertOrg(ctx, db.InsertOrgParams{Name: name, Slug: name})
		if err != nil {
			return model.Org{}, fmt.Errorf("create the organization %s: %w", name, err)
		}
		err = tx.AddOrgAdmin(ctx, row.ID, user.Person().ID)
		return model.Org(row), model.Wrap(err, "make user %d an administrator of %s", user.ID, name)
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

// Membership names a team of an organization, and one person in it.
type Membership struct{ Org, Team, Login string }

// AddTeamMember puts someone in a team, and creates the team if it does not exist. A team can
// be mentioned and asked for a review. It gives no access.
func (l *Local) AddTeamMember(ctx context.Context, user model.User, m Membership) error {
	name, err := input.ParseName("team", m.Team)
	if err != nil {
		return err
	}
	return l.db.Write(ctx, func(tx *db.Tx) error {
		org, member, err := m.resolve(ctx, tx, user)
		if err != nil {
			return err
		}
		team, err := tx.EnsureTeam(ctx, org.ID, 0, name, false)
		if err != nil {
			return fmt.Errorf("create the team %s of %s: %w", name, org.Slug, err)
		}
		return model.Wrap(tx.AddTeamMember(ctx, team.ID, member), "add person %d to team %d", member, team.ID)
	})
}

// RemoveTeamMember takes someone out of a team.
func (l *Local) RemoveTeamMember(ctx context.Context, user model.User, m Membership) error {
	return l.db.Write(ctx, func(tx *db.Tx) error {
		org, member, err := m.resolve(ctx, tx, user)
		if err != nil {
			return err
		}
		team, err := tx.TeamByName(ctx, org.ID, strings.TrimSpace(m.Team))
		if err != nil {
			return db.OrNotFound(err, "team")
		}
		return model.Wrap(tx.RemoveTeamMember(ctx, team.ID, member), "remove person %d from team %d", member, team.ID)
	})
}

func (m Membership) resolve(ctx context.Context, tx *db.Tx, user model.User) (model.Org, model.PersonID, error) {
	org, err := localOrgFor(ctx, tx, user, m.Org)
	if err != nil {
		return org, 0, err
	}
	member, err := access.UserNamed(ctx, tx.Queries, m.Login)
	if err != nil {
		return org, 0, err
	}
	return org, member.Person().ID, nil
}
