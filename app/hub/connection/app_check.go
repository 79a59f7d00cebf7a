package connection

import (
	"context"
	"errors"
	"fmt"
	"time"

	"belfry/app/forge/rest"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// The time until the next check of an App: as a rule, and while missed webhooks wait to be asked for.
const (
	appCheckEvery = 5 * time.Minute
	appCheckSoon  = time.Minute
)

func requestAppCheck(ctx context.Context, tx *db.Tx, app db.GithubApp) error {
	return changeApp(ctx, tx, app, func(row *db.GithubApp) error {
		row.CheckAt = tx.Now
		return nil
	})
}

// WantAllAppChecks makes a check of every GitHub App due now. It is called when Belfry starts, to ask for what it has missed.
func (f *Forges) WantAllAppChecks(ctx context.Context) error {
	return f.db.Write(ctx, func(tx *db.Tx) error {
		return model.Wrap(tx.WantAllAppChecks(ctx, int64(tx.Now)), "request a check of every GitHub App")
	})
}

// DueAppChecks lists the connections whose App is to be checked now, and says when the next one is due.
func DueAppChecks(ctx context.Context, q *db.Queries, now model.Time) (lanes []int64, next model.Time, err error) {
	checks, err := q.GitHubAppChecks(ctx)
	if err != nil {
		return nil, 0, fmt.Errorf("list the GitHub Apps: %w", err)
	}
	for _, check := range checks {
		if check.CheckAt <= now {
			lanes = append(lanes, int64(check.ConnectionID))
		} else {
			next = next.Earlier(check.CheckAt)
		}
	}
	return lanes, next, nil
}

// NextAppCheck is when a connection's App is next checked, if it has one.
func NextAppCheck(ctx context.Context, q *db.Queries, lane int64) (model.Time, error) {
	app, err := appOf(ctx, q, model.ConnectionID(lane))
	return app.CheckAt, err
}

// CheckAppIfDue reads how a connection's App is installed, checks its webhook, and asks again for
// webhooks that did not arrive. A failure of GitHub is recorded, and is not returned as an error.
func (f *Forges) CheckAppIfDue(ctx context.Context, connection model.ConnectionID) error {
	app, err := appOf(ctx, f.db.Queries, connection)
	if err != nil || app.ForgeID == 0 || app.CheckAt > f.db.Now() {
		return err
	}
	// The due time moves before the check and not after it, so that a request made meanwhile is not lost.
	err = f.writeApp(ctx, app, func(tx *db.Tx, row *db.GithubApp) error {
		row.CheckAt = tx.Now.Add(appCheckEvery)
		return nil
	})
	if err != nil {
		return err
	}
	hasMore, failure := f.checkApp(ctx, connection)
	if errors.Is(failure, errNoApp) {
		return nil
	}
	if failure != nil && (ctx.Err() != nil || !isForgesFault(failure)) {
		return failure
	}
	return f.writeApp(ctx, app, func(tx *db.Tx, row *db.GithubApp) error {
		row.Error = ""
		switch {
		case failure != nil:
			f.log.Warn("the check of a GitHub App failed", "connection", connection, "error", failure, "cause", errors.Unwrap(failure))
			row.Error = input.OneLine(failure.Error())
			if wait := rest.Wait(failure); wait > 0 {
				row.UnlimitedAt = tx.Now.Add(wait)
			}
		case hasMore:
			row.CheckAt = min(row.CheckAt, tx.Now.Add(appCheckSoon))
		}
		return nil
	})
}

// writeApp is changeApp in a transaction of its own.
func (f *Forges) writeApp(ctx context.Context, app db.GithubApp, change func(*db.Tx, *db.GithubApp) error) error {
	return f.db.Write(ctx, func(tx *db.Tx) error {
		return changeApp(ctx, tx, app, func(row *db.GithubApp) error { return change(tx, row) })
	})
}

func (f *Forges) checkApp(ctx context.Context, connection model.ConnectionID) (hasMore bool, err error) {
	app, err := f.readInstallation(ctx, connection)
	if err != nil {
		return false, err
	}
	fault, err := app.HookFault(ctx, f.cfg.BaseURL+app.connection.HookPath())
	if err != nil {
		return false, err
	}
	if fault != "" {
		return false, f.storeAppHookFault(ctx, app, fault)
	}
	log, err := app.DeliveryLog(ctx, app.row.LogReadAt)
	if err != nil {
		return false, err
	}
	// Before this, Belfry may have been down or the webhook wrong. It is by GitHub's clock, which counts whole seconds.
	upSince := log.Now.Add(-f.db.Now().Sub(max(f.startedAt, app.row.MendedAt)).Truncate(time.Second))
	if err := f.storeAppHookFault(ctx, app, log.Fault(upSince)); err != nil {
		return false, err
	}
	return f.recoverMissed(ctx, app, log, upSince)
}
