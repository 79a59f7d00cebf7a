package connection

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/forge/github"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

const (
	// maxMissed is how many missed webhooks of one App are kept. Older ones are left to the catch-up.
	maxMissed = 5000
	// missedSlice is how many are stored in one transaction.
	missedSlice = 500
	// redeliveriesPerCheck stays below GitHub's limit for requests that change something.
	redeliveriesPerCheck = 50
)

// recoverMissed notes the webhooks that did not arrive, and asks for the oldest of them again. It reports whether more can be asked for soon.
func (f *Forges) recoverMissed(ctx context.Context, app appClient, log github.DeliveryLog, upSince model.Time) (hasMore bool, err error) {
	if log.IsCut {
		f.log.Warn("the delivery log of a GitHub App has more than Belfry reads; the catch-up brings what is older", "connection", app.connection.Name)
	}
	missed, hasLater := log.Missed()
	if err := f.storeMissed(ctx, app, missed, log); err != nil {
		return false, err
	}
	allowed := redeliveriesAllowed(log, upSince)
	if allowed == 0 {
		return false, nil
	}
	waiting, err := f.db.OldestMissedWebhooks(ctx, app.connection.ID, maxMissed)
	if err != nil {
		return false, fmt.Errorf("list the missed webhooks of %s: %w", app.connection.Name, err)
	}
	for _, webhook := range waiting[:min(allowed, len(waiting))] {
		if err := f.redeliver(ctx, app, webhook); err != nil {
			return false, err
		}
	}
	return hasLater || len(waiting) > allowed, nil
}

// redeliveriesAllowed keeps each webhook's one redelivery from being spent while it would fail too.
// After a failure one webhook is asked for as a probe, and the rest wait until something has arrived.
func redeliveriesAllowed(log github.DeliveryLog, upSince model.Time) int {
	switch {
	case len(log.Attempts) == 0 || log.Attempts[0].HasArrived():
		return redeliveriesPerCheck
	case log.Fault(upSince) != "", log.Attempts[0].IsRedelivery && log.Attempts[0].At.Time >= upSince:
		return 0
	default:
		return 1
	}
}

// storeMissed moves the cursor last, so that a reading that is cut short is made again.
func (f *Forges) storeMissed(ctx context.Context, app appClient, missed []github.Attempt, log github.DeliveryLog) error {
	id := app.connection.ID
	for slice := range slices.Chunk(missed, missedSlice) {
		err := f.writeApp(ctx, app.row, func(tx *db.Tx, _ *db.GithubApp) error {
			for _, attempt := range slice {
				if err := tx.AddMissedWebhook(ctx, id, attempt.GUID, attempt.ID, attempt.At.Time); err != nil {
					return fmt.Errorf("note a missed webhook of %s: %w", app.connection.Name, err)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	waiting, err := f.db.OldestMissedWebhooks(ctx, id, 2*maxMissed)
	if err != nil {
		return fmt.Errorf("list the missed webhooks of %s: %w", app.connection.Name, err)
	}
	settled := log.Settled()
	return f.writeApp(ctx, app.row, func(tx *db.Tx, row *db.GithubApp) error {
		row.LogReadAt = log.CompleteUntil()
		for _, webhook := range waiting {
			if !settled[webhook.Guid] { // Someone may have had it sent again, on GitHub's page.
				continue
			}
			if err := tx.DeleteMissedWebhook(ctx, id, webhook.Guid); err != nil {
				return fmt.Errorf("forget a missed webhook of %s: %w", app.connection.Name, err)
			}
		}
		if err := tx.ExpireMissedWebhooks(ctx, id, log.Now.Add(-github.RedeliveryWindow)); err != nil {
			return fmt.Errorf("forget the old missed webhooks of %s: %w", app.connection.Name, err)
		}
		return model.Wrap(tx.TrimMissedWebhooks(ctx, id, maxMissed), "trim the missed webhooks of %s", app.connection.Name)
	})
}

// redeliver asks for one webhook. One that GitHub will not send again is given up, so that it does not hold up the others.
func (f *Forges) redeliver(ctx context.Context, app appClient, webhook db.MissedWebhook) error {
	refusal := app.Redeliver(ctx, webhook.ForgeID)
	if refusal != nil && !rest.Is(refusal, rest.Missing, rest.Rejected) {
		return refusal
	}
	return f.writeApp(context.WithoutCancel(ctx), app.row, func(tx *db.Tx, row *db.GithubApp) error {
		if refusal == nil {
			row.Redeliveries++
		}
		return model.Wrap(tx.DeleteMissedWebhook(context.WithoutCancel(ctx), row.ConnectionID, webhook.Guid), "forget a missed webhook of %s", app.connection.Name)
	})
}
