package connection

import (
	"context"
	"fmt"

	"belfry/app/hub/account"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// reviewMembership suspends the person's account if it was made through a forge and belongs to no
// admitted organization. It lifts the suspension when they belong to one again, unless the account
// was suspended for another reason.
func (f *Forges) reviewMembership(ctx context.Context, tx *db.Tx, id model.PersonID) error {
	person, err := tx.Person(ctx, id)
	if err != nil {
		return fmt.Errorf("read person %d: %w", id, err)
	}
	row, err := tx.ForgeAccount(ctx, person.UserID)
	if db.Missing(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("check whether account %d was made through a forge: %w", person.UserID, err)
	}
	user := model.User(row.User)
	isAdmitted, err := tx.IsAdmitted(ctx, user.ID)
	if err != nil {
		return fmt.Errorf("check whether account %d is admitted: %w", user.ID, err)
	}
	switch {
	case !isAdmitted && user.SuspendedAt == 0:
		return f.suspendLeaver(ctx, tx, user)
	case isAdmitted && user.SuspendedAt != 0 && user.SuspendedAt == row.LeftAt:
		if err := tx.DeleteNotices(ctx, leaverTopic(user)); err != nil {
			return fmt.Errorf("clear the notice that account %d has left: %w", user.ID, err)
		}
		return setLeft(ctx, tx, user.ID, 0)
	default:
		return nil
	}
}

func leaverTopic(user model.User) string { return "leaver " + user.ID.String() }

// setLeft suspends an account for leaving at the given time, or lifts that suspension if it is zero.
func setLeft(ctx context.Context, tx *db.Tx, user model.UserID, at model.Time) error {
	if err := tx.SetUserSuspension(ctx, at, user); err != nil {
		return fmt.Errorf("set the suspension of account %d: %w", user, err)
	}
	return model.Wrap(tx.SetLeft(ctx, at, user), "record whether account %d has left", user)
}

func (f *Forges) suspendLeaver(ctx context.Context, tx *db.Tx, user model.User) error {
	// Suspending the last administrator would leave nobody to get the notice, or to undo it.
	err := account.KeepAnAdmin(ctx, tx, user)
	if model.KindOf(err) == model.KindInvalid {
		return nil
	}
	if err != nil {
		return err
	}
	if err := setLeft(ctx, tx, user.ID, tx.Now); err != nil {
		return err
	}
	if err := tx.DeleteUserSessions(ctx, user.ID); err != nil {
		return fmt.Errorf("end the sessions of account %d: %w", user.ID, err)
	}
	made, err := f.webhooksMadeBy(ctx, tx, user)
	if err != nil {
		return err
	}
	aboutWebhooks := "They made no webhook."
	if len(made) > 0 {
		aboutWebhooks = "Webhooks that they made keep running: " + rules.List(made) + "."
	}
	message := user.Login + " belongs to no admitted organization any more, and is suspended. " + aboutWebhooks
	if err := tx.DeleteNotices(ctx, leaverTopic(user)); err != nil {
		return fmt.Errorf("clear the notice that account %d has left: %w", user.ID, err)
	}
	return f.notifier.RaiseNotice(ctx, tx, 0, 0, model.Notice{Topic: leaverTopic(user), Message: message, Path: "/admin/people"})
}

func (f *Forges) webhooksMadeBy(ctx context.Context, tx *db.Tx, user model.User) ([]string, error) {
	rows, err := tx.WebhooksMadeBy(ctx, user.ID)
	if err != nil {
		return nil, fmt.Errorf("list the webhooks made by account %d: %w", user.ID, err)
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
