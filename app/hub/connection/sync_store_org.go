package connection

import (
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/hub/ingest"
	"belfry/app/model"
)

func (w surveyWriter) storeOrg(surveyed forge.Org) error {
	org, err := w.Org(surveyed.ID, ingest.CleanText(surveyed.Name))
	if err != nil {
		return err
	}
	admins, err := w.tx.SyncedOrgAdmins(w.ctx, org.ID)
	if err != nil {
		return fmt.Errorf("list the administrators of organization %s: %w", org.Name, err)
	}
	err = w.storeList(admins, surveyed.Admins,
		func(p model.PersonID) error {
			return model.Wrap(w.tx.AddOrgAdmin(w.ctx, org.ID, p), "make person %d an administrator of %s", p, org.Name)
		},
		func(p model.PersonID) error {
			return model.Wrap(w.tx.DeleteOrgAdmin(w.ctx, org.ID, p), "remove person %d from the administrators of %s", p, org.Name)
		})
	if err != nil {
		return err
	}
	teams, err := w.tx.TeamsInOrg(w.ctx, org.ID)
	if err != nil {
		return fmt.Errorf("list the teams of organization %s: %w", org.Name, err)
	}
	for _, team := range teams {
		if slices.ContainsFunc(surveyed.Teams, func(r forge.Roster) bool { return r.ID == team.ForgeID }) {
			continue
		}
		if err := w.tx.DeleteSyncedTeam(w.ctx, team.ID); err != nil {
			return fmt.Errorf("delete team %d: %w", team.ID, err)
		}
	}
	for _, roster := range surveyed.Teams {
		if err := w.storeTeam(org.ID, roster); err != nil {
			return err
		}
	}
	return nil
}

func (w surveyWriter) storeTeam(org model.OrgID, roster forge.Roster) error {
	team, err := w.Team(org, roster.Team)
	if err != nil {
		return err
	}
	members, err := w.tx.SyncedTeamMembers(w.ctx, team.ID)
	if err != nil {
		return fmt.Errorf("list the members of team %d: %w", team.ID, err)
	}
	return w.storeList(members, roster.Members,
		func(p model.PersonID) error {
			return model.Wrap(w.tx.AddTeamMember(w.ctx, team.ID, p), "add person %d to team %d", p, team.ID)
		},
		func(p model.PersonID) error {
			return model.Wrap(w.tx.RemoveTeamMember(w.ctx, team.ID, p), "remove person %d from team %d", p, team.ID)
		})
}
