package local

import (
	"context"
	"strings"

	"belfry/app/model"
	"belfry/db"
)

// OrgSummaries lists every organization, the local ones first. It is for Belfry's administrators.
func (s *Local) OrgSummaries(ctx context.Context) ([]model.OrgSummary, error) {
	rows, err := s.db.OrgSummaries(ctx)
	return model.Map(rows, func(r db.OrgSummariesRow) model.OrgSummary {
		return model.OrgSummary{Org: model.Org(r.Org), Repos: r.Repos, Teams: r.Teams}
	}), err
}

// OrgDetails describes an organization to someone who administers it.
func (s *Local) OrgDetails(ctx context.Context, user model.User, slug string) (details model.OrgDetails, err error) {
	if details.Org, err = s.access.AdministeredOrg(ctx, user, slug); err != nil {
		return details, err
	}
	asPerson := func(p db.Person) model.Person { return model.Person(p) }
	repos, err := s.db.ReposInOrg(ctx, details.ID)
	if err != nil {
		return details, err
	}
	details.Repos = model.Map(repos, func(r db.Repo) model.Repo { return model.Repo(r) })
	teams, err := s.db.TeamsInOrg(ctx, details.ID)
	if err != nil {
		return details, err
	}
	for _, team := range teams {
		members, err := s.db.TeamMembers(ctx, team.ID)
		if err != nil {
			return details, err
		}
		details.Teams = append(details.Teams, model.TeamRoster{Team: model.Team(team), Members: model.Map(members, asPerson)})
	}
	admins, err := s.db.AdminsOfOrg(ctx, details.ID)
	details.Admins = model.Map(admins, asPerson)
	return details, err
}

// SetOrgAdmin makes or unmakes an administrator of a local organization.
func (s *Local) SetOrgAdmin(ctx context.Context, user model.User, slug, login string, isAdmin bool) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		org, person, err := Membership{Org: slug, Login: login}.resolve(ctx, tx, user)
		switch {
		case err != nil:
			return err
		case isAdmin:
			return tx.AddOrgAdmin(ctx, org.ID, person)
		default:
			return tx.DeleteOrgAdmin(ctx, org.ID, person)
		}
	})
}

// DeleteTeam deletes a local team, and the review requests to it.
func (s *Local) DeleteTeam(ctx context.Context, user model.User, slug, team string) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		org, err := localOrgFor(ctx, tx, user, slug)
		if err != nil {
			return err
		}
		deleted, err := tx.DeleteTeamNamed(ctx, org.ID, strings.TrimSpace(team))
		if err == nil && deleted == 0 {
			return model.NotFound("team")
		}
		return err
	})
}

// DeleteOrg deletes a local organization with its repositories, teams and webhooks.
func (s *Local) DeleteOrg(ctx context.Context, user model.User, slug string) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		org, err := localOrgFor(ctx, tx, user, slug)
		if err != nil {
			return err
		}
		return tx.DeleteOrg(ctx, org.ID)
	})
}
