package connection

import (
	"errors"
	"fmt"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// teamsAddMembers tells whether someone can be in a team without being listed among its organization's members, as in GitLab's subgroups.
func (s *syncRun) teamsAddMembers() bool { return s.connection.Kind == model.GitLab }

// readOrg reads and stores an organization's members, its administrators and the list of its teams.
// If it is not read, the token may not look into it, or the name is a person's.
func (s *syncRun) readOrg(name string) (org forge.Org, isRead bool, err error) {
	reading := s.beginReading()
	defer reading.end()
	org, err = s.api.Org(s.ctx, name)
	if org.ID == 0 && rest.Is(err, rest.Missing) {
		return org, false, nil
	}
	if err != nil {
		return org, false, s.noteGap(name, err)
	}
	s.unproven = nil
	if err := s.storePeople(org.Members, org.Admins); err != nil {
		return org, false, err
	}
	stored, err := db.Writing(s.ctx, s.forges.db, func(tx *db.Tx) (model.Org, error) {
		return s.resolver(tx).Org(org.ID, ingest.CleanText(org.Name))
	})
	if err != nil {
		return org, false, err
	}
	err = reading.store(listKey{membersOfOrg, int64(stored.ID)}, func(tx *db.Tx) error {
		return errors.Join(s.storeBase(tx, stored, org), s.storeMembers(tx, stored, org), s.storeAdmins(tx, stored, org.Admins))
	})
	if err != nil {
		return org, false, err
	}
	return org, true, reading.storeTeams(stored.ID, org.Teams)
}

func (s *syncRun) storeBase(tx *db.Tx, org model.Org, read forge.Org) error {
	before, err := db.OrZero(tx.SyncedOrgByID(s.ctx, org.ID))
	if err != nil {
		return fmt.Errorf("read the base permission of %s: %w", org.Name, err)
	}
	// A repository's stored readers leave out those who got in by the base permission.
	if before.OrgID != 0 && (before.Permission > read.Base || before.HasBase && !read.HasBase) {
		if err := errors.Join(tx.UnreadReposIn(s.ctx, org.ID), tx.LowerMemberGrants(s.ctx, org.ID)); err != nil {
			return fmt.Errorf("lower the base permission of %s: %w", org.Name, err)
		}
	}
	err = tx.SaveSyncedOrg(s.ctx, org.ID, read.Base, read.HasBase, len(read.Members) > 0)
	return model.Wrap(err, "save the base permission of %s", org.Name)
}

func (s *syncRun) storeMembers(tx *db.Tx, org model.Org, read forge.Org) error {
	if read.Members == nil {
		return nil
	}
	stored, err := tx.OrgMembers(s.ctx, org.ID)
	if err != nil {
		return fmt.Errorf("list the members of %s: %w", org.Name, err)
	}
	isRestricted := map[model.PersonID]bool{}
	for _, id := range s.idsOf(read.Restricted) {
		isRestricted[id] = true
	}
	set := func(p model.PersonID) error {
		return model.Wrap(tx.SetOrgMember(s.ctx, org.ID, p, isRestricted[p]), "add person %d to %s", p, org.Name)
	}
	for _, member := range stored {
		if member.IsRestricted == isRestricted[member.PersonID] {
			continue
		}
		if err := set(member.PersonID); err != nil {
			return err
		}
	}
	ids := model.Map(stored, func(m db.OrgMembersRow) model.PersonID { return m.PersonID })
	return storeList(ids, s.idsOf(read.Members), set, func(p model.PersonID) error {
		err := errors.Join(tx.DeleteOrgMember(s.ctx, org.ID, p), tx.DeleteOrgAdmin(s.ctx, org.ID, p))
		if !s.teamsAddMembers() { // The token may be unable to list some of the teams.
			err = errors.Join(err, tx.LeaveTeamsIn(s.ctx, p, org.ID))
		}
		return model.Wrap(err, "remove person %d from %s", p, org.Name)
	})
}

func (s *syncRun) storeAdmins(tx *db.Tx, org model.Org, listed []forge.Person) error {
	if listed == nil {
		return nil
	}
	admins, err := tx.SyncedOrgAdmins(s.ctx, org.ID)
	if err != nil {
		return fmt.Errorf("list the administrators of %s: %w", org.Name, err)
	}
	return storeList(admins, s.idsOf(listed),
		func(p model.PersonID) error {
			return model.Wrap(tx.AddOrgAdmin(s.ctx, org.ID, p), "make person %d an administrator of %s", p, org.Name)
		},
		func(p model.PersonID) error {
			return model.Wrap(tx.DeleteOrgAdmin(s.ctx, org.ID, p), "remove person %d from the administrators of %s", p, org.Name)
		})
}
