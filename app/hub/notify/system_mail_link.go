package notify

import (
	"cmp"
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// InvitationTopic is the topic of the notice that an administrator's link could not be mailed to someone.
func InvitationTopic(user model.UserID) string { return "invitation " + user.String() }

// recordLinkMail notes beside a one-time link how far its mail has got, for the pages that speak
// of it. A link that has been used or revoked meanwhile needs no record.
func (s *Notifier) recordLinkMail(ctx context.Context, tx *db.Tx, mail model.SystemMail, failure *send.Failure, isFinished bool) error {
	if mail.LinkHash == nil {
		return nil
	}
	state, fault := model.MailWaiting, ""
	if isFinished {
		state = model.MailSent
	}
	// An outage is not the fault of one mail, and its reason is for the operator only.
	if failure != nil && failure.Remedy != send.AwaitServer {
		fault = cmp.Or(failure.Reason, "Belfry could not send it")
		if isFinished {
			state = model.MailFailed
		}
	}
	user, err := db.OrZero(tx.SetLinkMail(ctx, state, fault, mail.LinkHash))
	if err != nil || user == 0 || state != model.MailFailed || mail.Invitee == "" {
		return model.Wrap(err, "record the mail of a link")
	}
	return s.RaiseNotice(ctx, tx, model.Notice{
		Topic: InvitationTopic(user), About: model.NoticeSubject{User: user}, Path: "/admin/people/" + mail.Invitee,
		Message: fmt.Sprintf("The link that lets %s in could not be mailed to %s: %s. Check the address, or pass on a new link yourself.", mail.Invitee, mail.To, fault),
	})
}
