package local

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belfry/app/model"
	"belfry/db"
)

// OrgSummaries lists every organization, the local ones first. It is for Belfry's administrators.
func (l *Local) OrgSummaries(ctx context.Context) ([]model.OrgSummary, error) {
	rows, err := l.db.OrgSummaries(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the organizations: %w", err)
	}
	return model.Map(rows, func(r db.OrgSummariesRow) model.OrgSummary {
		return model.OrgSummary{Org: model.Org(r.Org), Repos: r.Repos, Teams: r.Teams}
	}), nil
}

// OrgDetails describes an organization to someone who administers it.
func (l *Local) OrgDetails(ctx context.Context, user model.User, slug string) (details model.OrgDetails, err error) {
	if details.Org, err = l.access.AdministeredOrg(ctx, user, slug); err != nil {
		return details, err
	}
	asPerson := func(p db.Person) model.Person { return model.Person(p) }
	repos, err := l.db.ReposInOrg(ctx, details.ID)
	if err != nil {
		return details, fmt.Errorf("list the repositories of %s: %w", details.Slug, err)
	}
	repos = slices.DeleteFunc(repos, func(r db.Repo) bool { return r.IsPersonal })
	details.Repos = model.Map(repos, func(r db.Repo) model.Repo { return model.Repo(r) })
	teams, err := l.db.TeamsInOrg(ctx, details.ID)
	if err != nil {
		return details, fmt.Errorf("list the teams of %s: %w", details.Slug, err)
	}
	for _, team := range teams {
		members, err := l.db.TeamRoster(ctx, team.ID)
		if err != nil {
			return details, fmt.Errorf("read the members of team %d: %w", team.ID, err)
		}
		details.Teams = append(details.Teams, model.TeamRoster{Team: model.Team(team), Members: model.Map(members, asPerson)})
	}
	admins, err := l.db.AdminsOfOrg(ctx, details.ID)
	if err != nil {
		return details, fmt.Errorf("list the administrators of %s: %w", details.Slug, err)
	}
	details.Admins = model.Map(admins, asPerson)
	return details, nil
}

// SetOrgAdmin adds or removes an administrator of a local organization.
func (l *Local) SetOrgAdmin(ctx context.Context, user model.User, slug, login string, isAdmin bool) error {
	return l.db.Write(ctx, func(tx *db.Tx) error {
		org, person, err := Membership{Org: slug, Login: login}.resolve(ctx, tx, user)
		if err != nil {
			return err
		}
		if isAdmin {
			return model.Wrap(tx.AddOrgAdmin(ctx, org.ID, person), "make person %d an administrator of %s", person, org.Slug)
		}
		return model.Wrap(tx.DeleteOrgAdmin(ctx, org.ID, person), "remove person %d as an administrator of %s", person, org.Slug)
	})
}

// DeleteTeam deletes a local team, and the review requests to it.
func (l *Local) DeleteTeam(ctx context.Context, user model.User, slug, team string) error {
	return l.db.Write(ctx, func(tx *db.Tx) error {
		org, err := localOrgFor(ctx, tx, user, slug)
		if err != nil {
			return err
		}
		deleted, err := tx.DeleteTeamNamed(ctx, org.ID, strings.TrimSpace(team))
		if err != nil {
			return fmt.Errorf("delete the team %s of %s: %w", model.Quote(team), org.Slug, err)
		}
		if deleted == 0 {
			return model.NotFound("team")
		}
		return nil
	})
}

// DeleteOrg deletes a local organization with its repositories, teams and webhooks.
func (l *Local) DeleteOrg(ctx context.Context, user model.User, slug string) error {
	return l.db.Write(ctx, func(tx *db.Tx) error {
		org, err := localOrgFor(ctx, tx, user, slug)
		if err != nil {
			return err
		}
		return model.Wrap(tx.DeleteOrg(ctx, org.ID), "delete the organization %s", org.Slug)
	})
}
