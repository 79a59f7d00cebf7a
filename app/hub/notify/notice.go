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
	users, err := audienceOf(ctx, tx, notice)
	if err != nil {
		return err
	}
	for _, user := range users {
		if notice.ID, err = insertNotice(ctx, tx, user, notice); err != nil {
			return err
		}
		if notice.ID != 0 {
			s.log.Warn("notice raised", "topic", notice.Topic, "user", user)
			if err := s.mailNotice(ctx, tx, user, notice); err != nil {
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
	users, err := tx.WebhookOwnAdmins(ctx, notice.About.Webhook)
	if err == nil && len(users) == 0 {
		users, err = tx.ActiveAdmins(ctx)
	}
	return users, model.Wrap(err, "find whom to tell of %q", notice.Topic)
}

// insertNotice returns no id if the user has a notice on the topic already.
func insertNotice(ctx context.Context, tx *db.Tx, user model.UserID, notice model.Notice) (int64, error) {
	id, err := db.OrZero(tx.InsertNotice(ctx, db.InsertNoticeParams{
		UserID: user, Topic: notice.Topic, Message: notice.Message, Path: notice.Path, CreatedAt: tx.Now,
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

// mailNotice tells someone of a notice, once.
func (s *Notifier) mailNotice(ctx context.Context, tx *db.Tx, user model.UserID, notice model.Notice) error {
	row, err := tx.UserByID(ctx, user)
	if err != nil {
		return fmt.Errorf("read user %d: %w", user, err)
	}
	return s.QueueSystemMail(ctx, tx, model.SystemMail{
		To: row.Email, Subject: "Belfry needs your attention", Body: notice.Message, Action: "Look into it", Link: notice.Path,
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
