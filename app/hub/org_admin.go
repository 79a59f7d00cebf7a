package hub

import (
	"context"
	"strings"

	"belfry/app/model"
	"belfry/db"
)

// OrgSummaries lists every organization, the local ones first. It is for Belfry's administrators.
func (h *Hub) OrgSummaries(ctx context.Context) ([]model.OrgSummary, error) {
	rows, err := h.db.OrgSummaries(ctx)
	return each(rows, func(r db.OrgSummariesRow) model.OrgSummary {
		return model.OrgSummary{Org: model.Org(r.Org), Repos: r.Repos, Teams: r.Teams}
	}), err
}

// OrgDetails describes an organization to someone who administers it.
func (h *Hub) OrgDetails(ctx context.Context, user model.User, slug string) (details model.OrgDetails, err error) {
	if details.Org, err = h.AdministeredOrg(ctx, user, slug); err != nil {
		return details, err
	}
	asPerson := func(p db.Person) model.Person { return model.Person(p) }
	repos, err := h.db.ReposInOrg(ctx, details.ID)
	if err != nil {
		return details, err
	}
	details.Repos = each(repos, func(r db.Repo) model.Repo { return model.Repo(r) })
	teams, err := h.db.TeamsInOrg(ctx, details.ID)
	if err != nil {
		return details, err
	}
	for _, team := range teams {
		members, err := h.db.TeamMembers(ctx, team.ID)
		if err != nil {
			return details, err
		}
		details.Teams = append(details.Teams, model.TeamRoster{Team: model.Team(team), Members: each(members, asPerson)})
	}
	admins, err := h.db.AdminsOfOrg(ctx, details.ID)
	details.Admins = each(admins, asPerson)
	return details, err
}

// SetOrgAdmin makes or unmakes an administrator of a local organization.
func (h *Hub) SetOrgAdmin(ctx context.Context, user model.User, slug, login string, isAdmin bool) error {
	return h.db.Write(ctx, func(tx *db.Tx) error {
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
func (h *Hub) DeleteTeam(ctx context.Context, user model.User, slug, team string) error {
	return h.db.Write(ctx, func(tx *db.Tx) error {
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
func (h *Hub) DeleteOrg(ctx context.Context, user model.User, slug string) error {
	return h.db.Write(ctx, func(tx *db.Tx) error {
		org, err := localOrgFor(ctx, tx, user, slug)
		if err != nil {
			return err
		}
		return tx.DeleteOrg(ctx, org.ID)
	})
}
