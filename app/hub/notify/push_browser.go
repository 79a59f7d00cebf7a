package notify

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// PushKey is the key that browsers subscribe with, and empty if push is not configured.
func (s *Notifier) PushKey() string {
	if s.push.sender == nil {
		return ""
	}
	return s.push.sender.PublicKey()
}

// Browsers lists where someone has turned push on, newest first.
func (s *Notifier) Browsers(ctx context.Context, user model.User) ([]model.Browser, error) {
	rows, err := s.db.PushSubscriptions(ctx, user.ID)
	return model.Map(rows, func(row db.PushSubscription) model.Browser { return model.Browser(row) }), model.Wrap(err, "list the browsers of user %d", user.ID)
}

// AddBrowser turns push on in a browser. A browser belongs to whoever registered it last.
func (s *Notifier) AddBrowser(ctx context.Context, user model.User, browser model.Browser) (model.Browser, error) {
	browser, err := send.CheckBrowser(ctx, s.push.guard, browser)
	if err != nil {
		return browser, err
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (model.Browser, error) {
		row, err := tx.SetPushSubscription(ctx, db.SetPushSubscriptionParams{
			UserID: user.ID, Endpoint: browser.Endpoint, P256dh: browser.P256dh, Auth: browser.Auth, Label: browser.Label, CreatedAt: tx.Now,
		})
		if err != nil {
			return browser, fmt.Errorf("store a browser of user %d: %w", user.ID, err)
		}
		count, err := tx.CountPushSubscriptions(ctx, user.ID)
		if err != nil {
			return browser, fmt.Errorf("count the browsers of user %d: %w", user.ID, err)
		}
		if count > model.MaxBrowsers {
			return browser, model.Invalid("endpoint", "push is on in %d browsers, which is the limit; remove one first", model.MaxBrowsers)
		}
		return model.Browser(row), nil
	})
}

// RemoveBrowser turns push off in one of someone's browsers.
func (s *Notifier) RemoveBrowser(ctx context.Context, user model.User, id int64) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		removed, err := tx.DeletePushSubscription(ctx, id, user.ID)
		if err != nil {
			return fmt.Errorf("remove browser %d: %w", id, err)
		}
		if removed == 0 {
			return model.NotFound("browser")
		}
		return nil
	})
}
