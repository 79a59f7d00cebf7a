package notify

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// RaiseNotice tells those who administer a repository or an organization. With
// neither, or if nobody does, it tells Belfry's administrators. Whoever has a
// notice on the topic, even a dismissed one, is not told again until
// tx.DeleteNotices says that the matter is mended.
func (s *Notifier) RaiseNotice(ctx context.Context, tx *db.Tx, org model.OrgID, repo model.RepoID, notice model.Notice) error {
	admins, err := tx.OwnerAdmins(ctx, org, repo)
	if err == nil && len(admins) == 0 {
		admins, err = tx.ActiveAdmins(ctx)
	}
	if err != nil {
		return err
	}
	for _, admin := range admins {
		added, err := tx.InsertNotice(ctx, db.InsertNoticeParams{
			UserID: admin, Topic: notice.Topic, Message: notice.Message, Path: notice.Path, CreatedAt: tx.Now,
		})
		if err != nil {
			return err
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
	return model.Map(rows, func(r db.StandingNoticesRow) model.Notice { return model.Notice(r) }), err
}

// DismissNotice takes a notice off someone's inbox.
func (s *Notifier) DismissNotice(ctx context.Context, user model.User, id int64) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		found, err := tx.DismissNotice(ctx, tx.Now, id, user.ID)
		if err == nil && found == 0 {
			return model.NotFound("notice")
		}
		return err
	})
}

// mailNotice tells an administrator of a notice, once.
func (s *Notifier) mailNotice(ctx context.Context, tx *db.Tx, admin model.UserID, notice model.Notice) error {
	user, err := tx.UserByID(ctx, admin)
	if err != nil {
		return err
	}
	return s.QueueSystemMail(ctx, tx, model.SystemMail{
		To: user.Email, Subject: "Belfry needs your attention", Body: notice.Message, Action: "Look into it", Link: notice.Path,
	})
}
