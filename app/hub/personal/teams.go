package personal

import (
	"fmt"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/hub/ingest"
	"belfry/db"
)

// endTeamRequests withdraws requests to a team that the forge no longer lists, though no history says that they have
// ended. One member's review ends such a request, and a person's own token does not show who else is a member.
func (p *poll) endTeamRequests(lapsed []db.TokenRequestsRow) error {
	teams, err := p.readTeams() // It may be the owner who has left the team.
	if err != nil {
		return err
	}
	return p.store(func(tx *db.Tx) error {
		for _, request := range lapsed {
			team, err := db.OrZero(tx.TeamByID(p.ctx, request.TeamID))
			if err != nil {
				return fmt.Errorf("read team %d: %w", request.TeamID, err)
			}
			thread, err := db.OrZero(tx.Thread(p.ctx, request.TokenThread.ThreadID))
			if err != nil {
				return fmt.Errorf("read thread %d: %w", request.TokenThread.ThreadID, err)
			}
			if !thread.IsPersonal || !slices.ContainsFunc(teams, func(m forge.Membership) bool { return m.ID == team.ForgeID }) {
				continue
			}
			action := p.begin(tx, activity.Owner{UserID: p.token.UserID}, request.ChangedAt.Add(activity.SameEventSlack+time.Second))
			if err := action.WithdrawRequest(thread, activity.Reviewer{Team: team.ID}); err != nil {
				return err
			}
		}
		return nil
	})
}

// readTeams stores the teams that the owner is in.
func (p *poll) readTeams() ([]forge.Membership, error) {
	p.hasTeams = true
	memberships, err := p.inbox.Teams(p.ctx)
	if err != nil {
		return nil, err
	}
	return memberships, p.store(func(tx *db.Tx) error {
		if err := tx.DeleteOwnMemberships(p.ctx, p.token.PersonID); err != nil {
			return fmt.Errorf("delete the teams of person %d: %w", p.token.PersonID, err)
		}
		resolver := ingest.NewPersonalResolver(p.ctx, tx, p.connection)
		for _, m := range memberships {
			org, err := resolver.Org(m.OrgID, ingest.CleanText(m.Org))
			if err != nil {
				return err
			}
			team, err := resolver.Team(org.ID, m.Team)
			if err != nil {
				return err
			}
			if err := tx.AddOwnMembership(p.ctx, team.ID, p.token.PersonID); err != nil {
				return fmt.Errorf("add person %d to team %d: %w", p.token.PersonID, team.ID, err)
			}
		}
		return nil
	})
}
