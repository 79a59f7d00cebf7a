package notify

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// RaiseNotice tells those whom a notice concerns, above their inbox and by mail. Someone who has a
// notice on the topic, even a dismissed one, is not told again until tx.DeleteNotices has ended the topic.
func (s *Notifier) RaiseNotice(ctx context.Context, tx *db.Tx, notice model.Notice) error {
	admins, err := audienceOf(ctx, tx, notice)
	if err != nil {
		return err
	}
	for _, admin := range admins {
		if notice.ID, err = insertNotice(ctx, tx, admin, notice); err != nil {
			return err
		}
		if notice.ID != 0 {
			s.log.Warn("notice raised", "topic", notice.Topic, "user", admin)
			if err := s.mailNotice(ctx, tx, admin, notice); err != nil {
				return err
			}
		}
	}
	return nil
}

// audienceOf spares Belfry's administrators the notices of a webhook that has administrators of its own.
func audienceOf(ctx context.Context, tx *db.Tx, notice model.Notice) ([]model.UserID, error) {
	if notice.About.Token != 0 || notice.About.Destination != 0 {
		return []model.UserID{notice.About.User}, nil
	}
	admins, err := tx.WebhookOwnAdmins(ctx, notice.About.Webhook)
	if err == nil && len(admins) == 0 {
		admins, err = tx.ActiveAdmins(ctx)
	}
	return admins, model.Wrap(err, "find whom to tell of %q", notice.Topic)
}

// insertNotice returns no id if the administrator has a notice on the topic already.
func insertNotice(ctx context.Context, tx *db.Tx, admin model.UserID, notice model.Notice) (int64, error) {
	id, err := db.OrZero(tx.InsertNotice(ctx, db.InsertNoticeParams{
		UserID: admin, Topic: notice.Topic, Message: notice.Message, Path: notice.Path, CreatedAt: tx.Now,
		WebhookID: notice.About.Webhook, ConnectionID: notice.About.Connection, AboutUserID: notice.About.User, TokenID: notice.About.Token,
		DestinationID: notice.About.Destination,
	}))
	return id, model.Wrap(err, "raise the notice %q", notice.Topic)
}

// Notices lists the notices that stand above someone's inbox, as far as they still administer what each is about.
func (s *Notifier) Notices(ctx context.Context, user model.User) ([]model.Notice, error) {
	rows, err := s.db.StandingNotices(ctx, user.ID)
	return model.Map(rows, func(r db.StandingNoticesRow) model.Notice {
		return model.Notice{ID: r.ID, Topic: r.Topic, Message: r.Message, Path: r.Path, CreatedAt: r.CreatedAt}
	}), model.Wrap(err, "list the notices of user %d", user.ID)
}

// DismissNotice takes a notice off someone's inbox.
func (s *Notifier) DismissNotice(ctx context.Context, user model.User, id int64) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		found, err := tx.DismissNotice(ctx, tx.Now, id, user.ID)
		if err != nil {
			return fmt.Errorf("dismiss notice %d: %w", id, err)
		}
		if found == 0 {
			return model.NotFound("notice")
		}
		return nil
	})
}

// mailNotice tells an administrator of a notice, once.
func (s *Notifier) mailNotice(ctx context.Context, tx *db.Tx, admin model.UserID, notice model.Notice) error {
	user, err := tx.UserByID(ctx, admin)
	if err != nil {
		return fmt.Errorf("read administrator %d: %w", admin, err)
	}
	return s.QueueSystemMail(ctx, tx, model.SystemMail{
		To: user.Email, Subject: "Belfry needs your attention", Body: notice.Message, Action: "Look into it", Link: notice.Path,
		Notice: model.NoticeID(notice.ID),
	})
}

// dropUnreadableNoticeMail deletes a waiting mail if it tells of a notice that its recipient may no longer read.
func (s *Notifier) dropUnreadableNoticeMail(ctx context.Context, mail db.SystemMail) (isDropped bool, err error) {
	if mail.NoticeID == 0 {
		return false, nil
	}
	isReadable, err := s.db.IsNoticeReadable(ctx, int64(mail.NoticeID))
	if err != nil || isReadable {
		return false, model.Wrap(err, "check who may read notice %d", mail.NoticeID)
	}
	return true, s.db.Write(ctx, func(tx *db.Tx) error {
		return model.Wrap(tx.DeleteSystemMail(ctx, mail.ID), "drop system mail %d", mail.ID)
	})
}
