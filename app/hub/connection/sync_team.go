package connection

import (
	"errors"
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// storedTeam gives the zero row if there is no such team.
func (s *syncRun) storedTeam(forgeID int64) (db.ForgeTeamRow, error) {
	team, err := db.OrZero(s.forges.db.ForgeTeam(s.ctx, s.connection.ID, forgeID))
	return team, model.Wrap(err, "read forge team %d", forgeID)
}

// readTeams reads and stores the list of an organization's teams, if the sync has met that organization.
func (s *syncRun) readTeams(name string) error {
	org, err := db.OrZero(s.forges.db.SyncedOrg(s.ctx, s.connection.ID, name))
	if err != nil || org.OrgID == 0 {
		return model.Wrap(err, "read the organization %s", name)
	}
	reading := s.beginReading()
	defer reading.end()
	teams, err := s.api.Teams(s.ctx, name)
	if err != nil {
		return s.noteGap(name, err)
	}
	return reading.storeTeams(org.OrgID, teams)
}

func (r reading) storeTeams(org model.OrgID, listed []forge.OrgTeam) error {
	key := listKey{teamsOfOrg, int64(org)}
	isListed := make(map[int64]bool, len(listed))
	for _, team := range listed {
		isListed[team.ID] = true
	}
	stored, err := r.forges.db.TeamsInOrg(r.ctx, org)
	if err != nil {
		return fmt.Errorf("list the teams of organization %d: %w", org, err)
	}
	for _, team := range slices.DeleteFunc(stored, func(team db.Team) bool { return isListed[team.ForgeID] }) {
		err := r.store(key, func(tx *db.Tx) error {
			return model.Wrap(tx.DeleteSyncedTeam(r.ctx, team.ID), "delete team %d", team.ID)
		})
		if err != nil {
			return err
		}
	}
	for slice := range slices.Chunk(listed, rowsPerWrite) {
		if err := r.store(key, func(tx *db.Tx) error { return r.saveTeams(tx, org, slice) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *syncRun) saveTeams(tx *db.Tx, org model.OrgID, listed []forge.OrgTeam) error {
	for _, described := range listed {
		team, err := s.resolver(tx).Team(org, described.Team)
		if err != nil {
			return err
		}
		if err := tx.SetTeamParent(s.ctx, team.ID, described.ParentID); err != nil {
			return fmt.Errorf("record the parent of team %d: %w", team.ID, err)
		}
	}
	return nil
}

// readTeam reads and stores a team's members. If the token may not list them, the stored ones stay.
func (s *syncRun) readTeam(team db.ForgeTeamRow) error {
	reading := s.beginReading()
	defer reading.end()
	id := team.Team.ID
	members, refusal := s.api.TeamMembers(s.ctx, team.Org, forge.Team{ID: team.Team.ForgeID, Name: team.Team.Name})
	if err := s.noteGap("the team "+team.Org+"/"+team.Team.Name, refusal); err != nil {
		return err
	}
	if err := s.storePeople(members); err != nil {
		return err
	}
	return reading.store(listKey{membersOfTeam, int64(id)}, func(tx *db.Tx) error {
		if _, err := tx.ForgeTeam(s.ctx, s.connection.ID, team.Team.ForgeID); db.Missing(err) {
			return nil // The other sync has deleted it meanwhile.
		}
		if err := errors.Join(tx.SetTeamRead(s.ctx, id), tx.ClearTeamDoubts(s.ctx, id)); err != nil || refusal != nil {
			return model.Wrap(err, "record that team %d has been read", id)
		}
		stored, err := tx.SyncedTeamMembers(s.ctx, id)
		if err != nil {
			return fmt.Errorf("list the members of team %d: %w", id, err)
		}
		return storeList(stored, s.idsOf(members),
			func(p model.PersonID) error {
				return model.Wrap(tx.AddTeamMember(s.ctx, id, p), "add person %d to team %d", p, id)
			},
			func(p model.PersonID) error {
				return model.Wrap(tx.RemoveTeamMember(s.ctx, id, p), "remove person %d from team %d", p, id)
			})
	})
}

// ensureTeams makes sure that an organization's teams are stored, and that their members have been read.
func (s *syncRun) ensureTeams(org string, teams []forge.Team) error {
	hasListed := false
	for _, described := range teams {
		team, err := s.storedTeam(described.ID)
		if err == nil && team.Team.ID == 0 && !hasListed {
			hasListed = true
			if err := s.readTeams(org); err != nil {
				return err
			}
			team, err = s.storedTeam(described.ID)
		}
		if err == nil && team.Team.ID != 0 && !team.IsKnown {
			err = s.readTeam(team)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
