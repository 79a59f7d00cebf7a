package notify

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// RaiseNotice tells those who administer a repository or an organization. If neither is
// given, or nobody administers it, it tells Belfry's administrators. Someone who has a notice
// on the topic, even a dismissed one, is not told again until tx.DeleteNotices has ended the topic.
func (s *Notifier) RaiseNotice(ctx context.Context, tx *db.Tx, org model.OrgID, repo model.RepoID, notice model.Notice) error {
	admins, err := tx.OwnerAdmins(ctx, org, repo)
	if err == nil && len(admins) == 0 {
		admins, err = tx.ActiveAdmins(ctx)
	}
	if err != nil {
		return fmt.Errorf("find whom to tell of %q: %w", notice.Topic, err)
	}
	for _, admin := range admins {
		added, err := tx.InsertNotice(ctx, db.InsertNoticeParams{
			UserID: admin, Topic: notice.Topic, Message: notice.Message, Path: notice.Path, CreatedAt: tx.Now,
		})
		if err != nil {
			return fmt.Errorf("raise the notice %q: %w", notice.Topic, err)
		}
		if added > 0 {
			s.log.Warn("notice raised", "topic", notice.Topic, "user", admin)
			if err := s.mailNotice(ctx, tx, admin, notice); err != nil {
				return err
			}
		}
	}
	return nil
}

// Notices lists the notices that stand above someone's inbox.
func (s *Notifier) Notices(ctx context.Context, user model.User) ([]model.Notice, error) {
	rows, err := s.db.StandingNotices(ctx, user.ID)
	return model.Map(rows, func(r db.StandingNoticesRow) model.Notice { return model.Notice(r) }), model.Wrap(err, "list the notices of user %d", user.ID)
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
	})
}
