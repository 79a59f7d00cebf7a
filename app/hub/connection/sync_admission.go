package connection

import (
	"fmt"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// storeAdmissions records who belongs to an admitted organization. It removes nobody unless the
// members of every admitted organization were read: a missing person may be in an unread one.
func (s *syncRun) storeAdmissions(w surveyWriter) error {
	members, isComplete, err := s.admittedMembers(w.tx)
	if err != nil {
		return err
	}
	stored, err := w.tx.Admissions(s.ctx, s.connection.ID)
	if err != nil {
		return fmt.Errorf("list the admitted people of %s: %w", s.connection.Name, err)
	}
	err = w.storeList(stored, members,
		func(person model.PersonID) error {
			if err := w.tx.Admit(s.ctx, person); err != nil {
				return fmt.Errorf("admit person %d: %w", person, err)
			}
			return welcomeBack(s.ctx, w.tx, person)
		},
		func(person model.PersonID) error {
			if !isComplete {
				return nil
			}
			return model.Wrap(w.tx.EndAdmission(s.ctx, person, s.beganAt), "end the admission of person %d", person)
		})
	if err != nil || !isComplete {
		return err
	}
	return s.forges.suspendLeavers(s.ctx, w.tx)
}

// admittedMembers lists the surveyed members of the admitted organizations, and reports whether
// all of those organizations were read. It matches one by its id once that is known, because after
// a rename or a deletion someone else can take the name. It stores each one's id and current name.
func (s *syncRun) admittedMembers(tx *db.Tx) (members []forge.Person, isComplete bool, err error) {
	admitted, err := tx.AdmittedOrgs(s.ctx, s.connection.ID)
	if err != nil {
		return nil, false, fmt.Errorf("list the admitted organizations of %s: %w", s.connection.Name, err)
	}
	isComplete = len(admitted) > 0
	for _, row := range admitted {
		i := slices.IndexFunc(s.survey.Orgs, func(org forge.Org) bool {
			return org.ID != 0 && len(org.Members) > 0 && (org.ID == row.ForgeID || row.ForgeID == 0 && strings.EqualFold(org.Name, row.Name))
		})
		if i < 0 {
			isComplete = false
			if err := s.dropIfNameIsTaken(tx, row); err != nil {
				return nil, false, err
			}
			s.survey.Gaps = append(s.survey.Gaps, fmt.Sprintf(
				"%[1]s: the token cannot list this organization's members, and until it can, people who leave %[1]s keep their Belfry accounts", row.Name))
			continue
		}
		org := s.survey.Orgs[i]
		members = append(members, org.Members...)
		if org.ID == row.ForgeID && org.Name == row.Name {
			continue
		}
		if err := tx.DeleteAdmittedOrg(s.ctx, s.connection.ID, row.Name); err != nil {
			return nil, false, fmt.Errorf("remove the outdated entry of admitted organization %s: %w", row.Name, err)
		}
		if err := tx.AdmitOrg(s.ctx, s.connection.ID, org.Name, org.ID); err != nil {
			return nil, false, fmt.Errorf("admit organization %s: %w", org.Name, err)
		}
	}
	return members, isComplete, nil
}

// dropIfNameIsTaken stops admitting a name that now belongs to another organization. A sign-in
// gives only the names of a person's organizations, so that one's members would be let in.
func (s *syncRun) dropIfNameIsTaken(tx *db.Tx, row db.AdmittedOrg) error {
	if row.ForgeID == 0 || !slices.ContainsFunc(slices.Concat(s.survey.Orgs, s.survey.Foreign), func(org forge.Org) bool {
		return org.ID != 0 && org.ID != row.ForgeID && strings.EqualFold(org.Name, row.Name)
	}) {
		return nil
	}
	if err := tx.DeleteAdmittedOrg(s.ctx, s.connection.ID, row.Name); err != nil {
		return fmt.Errorf("stop admitting organization %s: %w", row.Name, err)
	}
	return s.setNotice(tx, fmt.Sprint("taken ", row.ForgeID),
		fmt.Sprintf("The name %s on %s has passed to another organization, which is not admitted. Name yours again.", row.Name, s.connection.Name))
}
