package connection

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/hub/account"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// storeAdmissions notes who belongs to an admitted organization. Unless every
// one of those was read, nobody can be said to have left.
func (s *syncRun) storeAdmissions(st surveyWriter) error {
	members, isWhole, err := s.admittedMembers(st.tx)
	if err != nil {
		return err
	}
	stored, err := st.tx.Admissions(s.ctx, s.connection.ID)
	if err != nil {
		return err
	}
	return st.storeList(stored, members,
		func(person model.PersonID) error {
			if err := st.tx.Admit(s.ctx, person); err != nil {
				return err
			}
			return s.forges.reviewMembership(s.ctx, st.tx, person)
		},
		func(person model.PersonID) error {
			if !isWhole {
				return nil
			}
			if err := st.tx.EndAdmission(s.ctx, person, s.beganAt); err != nil {
				return err
			}
			return s.forges.reviewMembership(s.ctx, st.tx, person)
		})
}

// admittedMembers goes by an organization's id once that is known, for its name may pass to strangers.
func (s *syncRun) admittedMembers(tx *db.Tx) (members []forge.Person, isWhole bool, err error) {
	admitted, err := tx.AdmittedOrgs(s.ctx, s.connection.ID)
	if err != nil {
		return nil, false, err
	}
	isWhole = len(admitted) > 0
	for _, row := range admitted {
		i := slices.IndexFunc(s.survey.Orgs, func(org forge.Org) bool {
			return org.ID != 0 && len(org.Members) > 0 && (org.ID == row.ForgeID || row.ForgeID == 0 && strings.EqualFold(org.Name, row.Name))
		})
		if i < 0 {
			isWhole = false
			if err := s.dropIfNameIsTaken(tx, row); err != nil {
				return nil, false, err
			}
			s.survey.Gaps = append(s.survey.Gaps, row.Name+": the token sees no members of such an organization, so nobody is suspended for leaving")
			continue
		}
		org := s.survey.Orgs[i]
		members = append(members, org.Members...)
		if org.ID == row.ForgeID && org.Name == row.Name {
			continue
		}
		if err := tx.DeleteAdmittedOrg(s.ctx, s.connection.ID, row.Name); err != nil {
			return nil, false, err
		}
		if err := tx.AdmitOrg(s.ctx, s.connection.ID, org.Name, org.ID); err != nil {
			return nil, false, err
		}
	}
	return members, isWhole, nil
}

// dropIfNameIsTaken stops admitting a name that has passed to strangers: a sign-in tells only names.
func (s *syncRun) dropIfNameIsTaken(tx *db.Tx, row db.AdmittedOrg) error {
	if row.ForgeID == 0 || !slices.ContainsFunc(slices.Concat(s.survey.Orgs, s.survey.Foreign), func(org forge.Org) bool {
		return org.ID != 0 && org.ID != row.ForgeID && strings.EqualFold(org.Name, row.Name)
	}) {
		return nil
	}
	if err := tx.DeleteAdmittedOrg(s.ctx, s.connection.ID, row.Name); err != nil {
		return err
	}
	return s.notice(tx, fmt.Sprint("taken ", row.ForgeID),
		fmt.Sprintf("The name %s on %s has passed to another organization, which is not admitted. Name yours again.", row.Name, s.connection.Name))
}

// reviewMembership suspends an account made through a forge that belongs to no
// admitted organization, and lets one back in that was suspended for that alone.
func (f *Forges) reviewMembership(ctx context.Context, tx *db.Tx, id model.PersonID) error {
	person, err := tx.Person(ctx, id)
	if err != nil {
		return err
	}
	account, err := tx.ForgeAccount(ctx, person.UserID)
	if db.Missing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	user := model.User(account.User)
	isAdmitted, err := tx.IsAdmitted(ctx, user.ID)
	switch {
	case err != nil:
		return err
	case !isAdmitted && user.SuspendedAt == 0:
		return f.suspendLeaver(ctx, tx, user)
	case isAdmitted && user.SuspendedAt != 0 && user.SuspendedAt == account.LeftAt:
		if err := tx.DeleteNotices(ctx, leaverTopic(user)); err != nil {
			return err
		}
		return setLeft(ctx, tx, user.ID, 0)
	default:
		return nil
	}
}

func leaverTopic(user model.User) string { return "leaver " + user.ID.String() }

func setLeft(ctx context.Context, tx *db.Tx, user model.UserID, at model.Time) error {
	if err := tx.SetUserSuspension(ctx, at, user); err != nil {
		return err
	}
	return tx.SetLeft(ctx, at, user)
}

func (f *Forges) suspendLeaver(ctx context.Context, tx *db.Tx, user model.User) error {
	// Suspending the last administrator would leave nobody to tell, or to undo it.
	if err := account.KeepAnAdmin(ctx, tx, user); model.KindOf(err) == model.KindInvalid {
		return nil
	} else if err != nil {
		return err
	}
	if err := setLeft(ctx, tx, user.ID, tx.Now); err != nil {
		return err
	}
	if err := tx.DeleteUserSessions(ctx, user.ID); err != nil {
		return err
	}
	made, err := f.webhooksMadeBy(ctx, tx, user)
	if err != nil {
		return err
	}
	message := user.Login + " belongs to no admitted organization any more, and is suspended. They made no webhook."
	if len(made) > 0 {
		message = strings.Replace(message, "They made no webhook", "Webhooks that they made keep running: "+rules.List(made), 1)
	}
	if err := tx.DeleteNotices(ctx, leaverTopic(user)); err != nil {
		return err
	}
	return f.notifier.RaiseNotice(ctx, tx, 0, 0, model.Notice{Topic: leaverTopic(user), Message: message, Path: "/admin/people"})
}

func (f *Forges) webhooksMadeBy(ctx context.Context, tx *db.Tx, user model.User) ([]string, error) {
	rows, err := tx.WebhooksMadeBy(ctx, user.ID)
	if err != nil {
		return nil, err
	}
	made := make([]string, len(rows))
	for i, row := range rows {
		hook, err := f.webhooks.LoadWebhook(ctx, tx.Queries, row)
		if err != nil {
			return nil, err
		}
		made[i] = fmt.Sprintf("%s on %s", hook.URL, hook.Owner.Name())
	}
	return made, nil
}
