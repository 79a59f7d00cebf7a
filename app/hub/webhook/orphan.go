package webhook

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// A webhook is orphaned while it is on and whoever chose its URL no longer administers it. It keeps
// running, since a team may depend on it, and its administrators are told. The right can be lost in
// many ways, so no use case reports that: the queue's sweep compares each webhook with who administers it.

const orphanBatch = 50

func orphanTopic(id model.WebhookID) string { return "orphaned webhook:" + id.String() }

// OrphansDue is now if a webhook has become orphaned or has ceased to be, and otherwise none.
func (e *Endpoints) OrphansDue(ctx context.Context, q *db.Queries) (model.Time, error) {
	rows, err := q.WebhooksWithOrphanNews(ctx, 1)
	if err != nil || len(rows) == 0 {
		return 0, model.Wrap(err, "look for orphaned webhooks")
	}
	return atOnce, nil
}

// NoticeOrphans raises or ends the notices of some of the webhooks that OrphansDue finds.
func (e *Endpoints) NoticeOrphans(ctx context.Context) error {
	return e.db.Write(ctx, func(tx *db.Tx) error {
		rows, err := tx.WebhooksWithOrphanNews(ctx, orphanBatch)
		if err != nil {
			return fmt.Errorf("list the orphaned webhooks: %w", err)
		}
		for _, row := range rows {
			if row.IsOrphaned {
				err = endOrphanNotice(ctx, tx, &row)
			} else {
				err = e.raiseOrphanNotice(ctx, tx, &row)
			}
			if err != nil {
				return err
			}
			if err := tx.SaveWebhook(ctx, row); err != nil {
				return fmt.Errorf("save whether webhook %d is orphaned: %w", row.ID, err)
			}
		}
		return nil
	})
}

func (e *Endpoints) raiseOrphanNotice(ctx context.Context, tx *db.Tx, row *db.Webhook) error {
	row.IsOrphaned = true
	hook, err := e.LoadWebhook(ctx, tx.Queries, *row)
	if err != nil {
		return err
	}
	return e.notifier.RaiseNotice(ctx, tx, model.Notice{
		Topic: orphanTopic(hook.ID), About: model.NoticeSubject{Webhook: hook.ID}, Path: hook.Path(),
		Message: fmt.Sprintf("The webhook of %s to %s was set up by %s, who no longer administers %[1]s. "+
			"Events are still sent to it. If that address is not your team's, change it or delete the webhook.",
			hook.Owner.Name(), hook.URL, hook.Creator()),
	})
}

func endOrphanNotice(ctx context.Context, tx *db.Tx, row *db.Webhook) error {
	row.IsOrphaned = false
	return model.Wrap(tx.DeleteNotices(ctx, orphanTopic(row.ID)), "end the notice that webhook %d is orphaned", row.ID)
}
