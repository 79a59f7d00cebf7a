package connection

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"belfry/app/model"
	"belfry/db"
)

// storeAdmissions records who belongs to an admitted organization. It removes nobody unless the
// members of every admitted organization were read: a missing person may be in an unread one.
// If isFinal is set, no more organizations will be found in this sync.
func (s *fullSync) storeAdmissions(tx *db.Tx, isFinal bool) error {
	members, isComplete, err := s.admittedMembers(tx, isFinal)
	if err != nil {
		return err
	}
	state, err := tx.SyncOf(s.ctx, s.connection.ID)
	if err != nil {
		return fmt.Errorf("read the sync state of %s: %w", s.connection.Name, err)
	}
	stored, err := tx.Admissions(s.ctx, s.connection.ID)
	if err != nil {
		return fmt.Errorf("list the admitted people of %s: %w", s.connection.Name, err)
	}
	err = storeList(stored, members,
		func(person model.PersonID) error {
			if err := tx.Admit(s.ctx, person); err != nil {
				return fmt.Errorf("admit person %d: %w", person, err)
			}
			return liftLeaverSuspension(s.ctx, tx, person)
		},
		func(person model.PersonID) error {
			if !isComplete {
				return nil
			}
			return model.Wrap(tx.EndAdmission(s.ctx, person, state.SurveyBeganAt), "end the admission of person %d", person)
		})
	if err != nil || !isComplete {
		return err
	}
	return s.forges.suspendLeavers(s.ctx, tx)
}

// admittedMembers lists the members of the admitted organizations that the survey has read, and reports
// whether that is all of them. It matches one by its id once that is known, because after a rename or
// a deletion someone else can take the name. It stores each one's id and current name.
func (s *fullSync) admittedMembers(tx *db.Tx, isFinal bool) (members []model.PersonID, isComplete bool, err error) {
	admitted, err := tx.AdmittedOrgs(s.ctx, s.connection.ID)
	if err != nil {
		return nil, false, fmt.Errorf("list the admitted organizations of %s: %w", s.connection.Name, err)
	}
	read, err := tx.CurrentOrgs(s.ctx, s.connection.ID)
	if err != nil {
		return nil, false, fmt.Errorf("list the organizations of %s: %w", s.connection.Name, err)
	}
	isComplete = len(admitted) > 0
	for _, row := range admitted {
		i := slices.IndexFunc(read, func(org db.Org) bool {
			return org.ForgeID == row.ForgeID || row.ForgeID == 0 && strings.EqualFold(org.Name, row.Name)
		})
		if i < 0 {
			isComplete = false
			if err := s.noteUnread(tx, row, isFinal); err != nil {
				return nil, false, err
			}
			continue
		}
		ofOrg, err := s.admitOrg(tx, row, read[i])
		if err != nil {
			return nil, false, err
		}
		members = append(members, ofOrg...)
	}
	return members, isComplete, nil
}

// admitOrg brings an admitted organization's entry up to date, and lists its members.
func (s *fullSync) admitOrg(tx *db.Tx, row db.AdmittedOrg, org db.Org) ([]model.PersonID, error) {
	if org.ForgeID != row.ForgeID || org.Name != row.Name {
		if err := errors.Join(tx.DeleteAdmittedOrg(s.ctx, s.connection.ID, row.Name), tx.AdmitOrg(s.ctx, s.connection.ID, org.Name, org.ForgeID)); err != nil {
			return nil, fmt.Errorf("admit organization %s: %w", org.Name, err)
		}
	}
	rows, err := tx.OrgMembers(s.ctx, org.ID)
	members := model.Map(rows, func(m db.OrgMembersRow) model.PersonID { return m.PersonID })
	if err != nil || !s.teamsAddMembers() {
		return members, model.Wrap(err, "list the members of %s", org.Name)
	}
	inTeams, err := tx.MembersOfTeamsIn(s.ctx, org.ID)
	return append(members, inTeams...), model.Wrap(err, "list the members of the teams of %s", org.Name)
}

// noteUnread records the gap, and stops admitting a name that now belongs to another organization.
// A sign-in gives only the names of a person's organizations, so that one's members would be let in.
func (s *fullSync) noteUnread(tx *db.Tx, row db.AdmittedOrg, isFinal bool) error {
	if !isFinal {
		return nil
	}
	holder, err := db.OrZero(tx.FoundOrgID(s.ctx, s.connection.ID, row.Name))
	if err != nil {
		return fmt.Errorf("read which organization is called %s: %w", row.Name, err)
	}
	s.gaps = append(s.gaps, fmt.Sprintf(
		"%[1]s: the token cannot list this organization's members, and until it can, people who leave %[1]s keep their Belfry accounts", row.Name))
	if row.ForgeID == 0 || holder == 0 || holder == row.ForgeID {
		return nil
	}
	if err := tx.DeleteAdmittedOrg(s.ctx, s.connection.ID, row.Name); err != nil {
		return fmt.Errorf("stop admitting organization %s: %w", row.Name, err)
	}
	return s.setNotice(tx, fmt.Sprint("taken ", row.ForgeID),
		fmt.Sprintf("The name %s on %s has passed to another organization, which is not admitted. Name yours again.", row.Name, s.connection.Name))
}
