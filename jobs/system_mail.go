package jobs

import (
	"context"

	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/db"
)

// SystemMail is the queue that sends the mails that are not about a thread. It has one lane.
func SystemMail(notifier *notify.Notifier, sender MailSender) Queue {
	return oneLane(db.SystemMailQueue, notifier.LettersDue, func(ctx context.Context) error {
		return notifier.SendLetter(ctx, func(id string, m model.SystemMail) error { return sender.sendSystemMail(ctx, id, m) })
	})
}
