package notify

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"

	"belfry/app/config"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/app/send"
	"belfry/db"
)

// A topic is at most 32 characters of base64url.
const topicSize = 24

// pushClient sends to push services. It has no sender unless push is configured.
type pushClient struct {
	guard  *send.Guard
	sender *send.Pusher
}

func newPushClient(cfg config.Config, resolver *net.Resolver) (pushClient, error) {
	guard, err := send.GuardOfSetting("PUSH_ALLOWED_HOSTS", cfg.PushAllowedHosts, resolver)
	if err != nil {
		return pushClient{}, err
	}
	sender, err := send.NewPusher(send.VAPID{
		PublicKey: cfg.VAPIDPublicKey, PrivateKey: cfg.VAPIDPrivateKey, Subject: cfg.PushSubject(),
	}, guard)
	return pushClient{guard, sender}, err
}

// SendPush sends a message to each of the person's browsers that does not have
// it yet. The message counts as sent once one browser has it and no other is worth a retry.
func (s *Notifier) SendPush(ctx context.Context, message model.Message) error {
	browsers, err := s.Browsers(ctx, message.To)
	if err != nil {
		return err
	}
	reached, err := s.db.PushReceipts(ctx, message.To.ID, message.ID)
	if err != nil {
		return fmt.Errorf("list the browsers that have message %s: %w", message.ID, err)
	}
	browsers = slices.DeleteFunc(browsers, func(b model.Browser) bool { return slices.Contains(reached, b.ID) })
	failures, err := s.pushTo(ctx, browsers, rules.PushFor(message))
	if err != nil {
		return err
	}

	var retry, refusal *send.Failure
	for i, failure := range failures {
		switch {
		case failure == nil:
			reached = append(reached, browsers[i].ID)
		case failure.Remedy != send.Retry:
			refusal = failure
		case retry == nil || failure.RetryAfter > retry.RetryAfter:
			retry = failure
		}
	}
	switch {
	case retry == nil && len(reached) > 0:
		return nil
	case retry == nil && refusal != nil:
		return refusal
	case retry == nil:
		return &send.Failure{Remedy: send.GiveUp, Summary: "You turned push off in your last browser", Err: send.ErrBrowserGone}
	case len(reached) == 0:
		return retry
	}
	retry.Summary = fmt.Sprintf("It reached %d of your browsers. %s", len(reached), retry.Summary)
	return errors.Join(retry, s.keepReceipts(ctx, message, reached))
}

// pushTo sends to all the browsers at once, and deletes those that are gone.
func (s *Notifier) pushTo(ctx context.Context, browsers []model.Browser, payload model.PushPayload) ([]*send.Failure, error) {
	failures := make([]*send.Failure, len(browsers))
	var sending sync.WaitGroup
	for i, browser := range browsers {
		// The push service sees the topic. It differs for each person, so the service cannot tell who shares a thread.
		topic := base64.RawURLEncoding.EncodeToString(s.keys.Sign("push topic", []byte(browser.UserID.String()+" "+payload.Tag))[:topicSize])
		sending.Go(func() { failures[i] = s.push.sender.Send(ctx, browser, payload, topic) })
	}
	sending.Wait()
	for i, failure := range failures {
		if failure == nil || !errors.Is(failure, send.ErrBrowserGone) {
			continue
		}
		err := s.RemoveBrowser(ctx, model.User{ID: browsers[i].UserID}, browsers[i].ID)
		if err != nil && model.KindOf(err) != model.KindNotFound {
			return nil, err
		}
	}
	return failures, nil
}

func (s *Notifier) keepReceipts(ctx context.Context, message model.Message, browsers []int64) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		for _, browser := range browsers {
			if err := tx.SetPushReceipt(ctx, message.ID, tx.Now, browser); err != nil {
				return fmt.Errorf("record that browser %d has message %s: %w", browser, message.ID, err)
			}
		}
		return nil
	})
}

// TestPush sends to one of someone's browsers now, whatever their hours. If the
// push service does not take it, the refusal says why.
func (s *Notifier) TestPush(ctx context.Context, user model.User, id int64) error {
	row, err := s.db.PushSubscription(ctx, id, user.ID)
	if err != nil {
		return db.OrNotFound(err, "browser")
	}
	if s.push.sender == nil {
		return model.Refuse(model.KindInvalid, "Push is not configured on this server.")
	}
	// Each test has a tag of its own, or a second one would replace the first without an alert.
	payload := model.PushPayload{Title: "Belfry", Body: "Push works in this browser.", URL: "/settings/notifications", Tag: "test-" + rand.Text()}
	failures, err := s.pushTo(ctx, []model.Browser{model.Browser(row)}, payload)
	if err != nil {
		return err
	}
	if failures[0] == nil {
		return nil
	}
	s.log.Warn("a test push did not leave", "user", user.Login, "error", failures[0])
	return model.Refuse(model.KindInvalid, "%s.", failures[0].Summary)
}
