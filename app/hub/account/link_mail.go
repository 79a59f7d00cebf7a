package account

import (
	"context"
	"path"

	"belfry/app/hub/access"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/db"
)

// mailLink queues a mail whose Link came from addLink, so that linkMail can tell what became of it.
func (s *Accounts) mailLink(ctx context.Context, tx *db.Tx, mail model.SystemMail) error {
	mail.LinkHash = access.HashToken(path.Base(mail.Link))
	return s.notifier.QueueSystemMail(ctx, tx, mail)
}

// linkMail is what became of the mail with an account's link. Of several, it takes the link that lasts longest.
func (s *Accounts) linkMail(ctx context.Context, user model.UserID, purpose linkPurpose) (model.LinkMail, error) {
	row, err := db.OrZero(s.db.MailedLink(ctx, user, string(purpose), s.db.Now()))
	mail := model.LinkMail{To: row.Email, State: row.MailState, Fault: row.MailFault}
	if err != nil || mail.State != model.MailWaiting {
		return mail, model.Wrap(err, "read the mail of the %s link of user %d", purpose, user)
	}
	fault, err := s.notifier.ChannelFault(ctx, model.Email)
	mail.IsServerDown = fault.IsDown()
	return mail, err
}

// endInvitationNotice takes away the notice that a link could not be mailed, once that link is gone.
func endInvitationNotice(ctx context.Context, tx *db.Tx, user model.UserID) error {
	return model.Wrap(tx.DeleteNotices(ctx, notify.InvitationTopic(user)), "clear the notice about the invitation of user %d", user)
}
