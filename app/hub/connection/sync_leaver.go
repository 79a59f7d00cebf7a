package connection

import (
	"context"
	"fmt"

	"belfry/app/hub/account"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// HasLeft tells whether an account falls under the rule for leavers: it was made through a
// forge, and is linked to no member of an admitted organization.
func (f *Forges) HasLeft(ctx context.Context, user model.User) (bool, error) {
	row, err := db.OrZero(f.db.ForgeAccount(ctx, user.ID))
	if err != nil || row.User.ID == 0 {
		return false, model.Wrap(err, "check whether account %d was made through a forge", user.ID)
	}
	isAdmitted, err := f.db.IsAdmitted(ctx, user.ID)
	return !isAdmitted, model.Wrap(err, "check whether account %d is admitted", user.ID)
}

// suspendLeavers applies the rule for leavers. It looks at every account and not only at those
// whose owner has just left, since one may have been restored or unlinked since the last sync.
func (f *Forges) suspendLeavers(ctx context.Context, tx *db.Tx) error {
	rows, err := tx.UnadmittedForgeAccounts(ctx)
	if err != nil {
		return fmt.Errorf("list the accounts that belong to no admitted organization: %w", err)
	}
	for _, row := range rows {
		if err := f.suspendLeaver(ctx, tx, model.User(row)); err != nil {
			return err
		}
	}
	return nil
}

// liftLeaverSuspension lifts the suspension of a person's account if it was for leaving, and they are admitted again.
func liftLeaverSuspension(ctx context.Context, tx *db.Tx, id model.PersonID) error {
	person, err := tx.Person(ctx, id)
	if err != nil {
		return fmt.Errorf("read person %d: %w", id, err)
	}
	row, err := db.OrZero(tx.ForgeAccount(ctx, person.UserID))
	if err != nil || row.LeftAt == 0 || row.LeftAt != row.User.SuspendedAt {
		return model.Wrap(err, "check whether account %d was suspended for leaving", person.UserID)
	}
	isAdmitted, err := tx.IsAdmitted(ctx, person.UserID)
	if err != nil || !isAdmitted {
		return model.Wrap(err, "check whether account %d is admitted", person.UserID)
	}
	if err := account.EndLeaverNotice(ctx, tx, person.UserID); err != nil {
		return err
	}
	return setLeft(ctx, tx, person.UserID, 0)
}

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
	if err := account.EndLeaverNotice(ctx, tx, user.ID); err != nil {
		return err
	}
	return f.notifier.RaiseNotice(ctx, tx, model.Notice{
		Topic: account.LeaverTopic(user.ID), About: model.NoticeSubject{User: user.ID}, Message: message, Path: "/admin/people",
	})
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
