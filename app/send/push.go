package send

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"

	"belfry/app/model"
	"belfry/app/netfault"
)

const (
	pushTimeout = 15 * time.Second
	// How long a push service keeps a push for a browser that is offline. This covers a weekend.
	pushLifetime = 72 * time.Hour
	// Every push is padded to this size. The library's own 4,096 is more than some services take.
	pushRecordSize = 2048
	maxEndpoint    = 2048
)

// ErrBrowserGone is the cause of a Failure after which the subscription must be deleted.
var ErrBrowserGone = errors.New("the subscription has ended")

// Pusher sends Web Push messages.
type Pusher struct {
	vapid  VAPID
	guard  *Guard
	client *http.Client
}

// NewPusher checks the keys, and returns nil if there are none.
func NewPusher(vapid VAPID, guard *Guard) (*Pusher, error) {
	if vapid.PublicKey == "" && vapid.PrivateKey == "" {
		return nil, nil
	}
	vapid, err := vapid.parse()
	if err != nil {
		return nil, err
	}
	return &Pusher{vapid: vapid, guard: guard, client: &http.Client{
		Transport:     guard.Transport(),
		Timeout:       pushTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// PublicKey is the key that browsers subscribe with.
func (p *Pusher) PublicKey() string { return p.vapid.PublicKey }

// Close closes the connections that are kept open to push services.
func (p *Pusher) Close() { p.client.CloseIdleConnections() }

// CheckBrowser checks a subscription that is being saved, and returns it in canonical form.
func CheckBrowser(ctx context.Context, guard *Guard, b model.Browser) (_ model.Browser, err error) {
	switch b.Endpoint = strings.TrimSpace(b.Endpoint); {
	case b.Endpoint == "":
		return b, model.Invalid("endpoint", "is required")
	case len(b.Endpoint) > maxEndpoint:
		return b, model.Invalid("endpoint", "is longer than the limit of %d characters", maxEndpoint)
	}
	if b, err = parseBrowserKeys(b); err != nil {
		return b, err
	}
	endpoint, err := guard.Check(ctx, b.Endpoint)
	if err != nil {
		return b, model.Invalid("endpoint", "%v", err)
	}
	if err := checkEndpoint(guard, endpoint); err != nil {
		return b, model.Invalid("endpoint", "%v", err)
	}
	return b, nil
}

func checkEndpoint(guard *Guard, endpoint *url.URL) error {
	if endpoint.Scheme != "https" && !guard.Lists(endpoint) {
		return errors.New("must begin with https://")
	}
	if endpoint.User != nil {
		return errors.New("must not hold a name or a password")
	}
	return nil
}

// Send hands one push to a browser's push service, where it replaces one with
// the same topic that still waits. It returns nil if the service took it.
func (p *Pusher) Send(ctx context.Context, to model.Browser, payload model.PushPayload, topic string) *Failure {
	// The operator may have taken a host off the list since it was saved.
	endpoint, err := p.guard.Parse(to.Endpoint)
	if err != nil {
		return blockedPush(to, err)
	}
	if err := checkEndpoint(p.guard, endpoint); err != nil {
		return blockedPush(to, err)
	}
	message, _ := json.Marshal(payload) // the payload has only plain fields, so this cannot fail
	response, err := webpush.SendNotificationWithContext(ctx, message,
		&webpush.Subscription{Endpoint: to.Endpoint, Keys: webpush.Keys{P256dh: to.P256dh, Auth: to.Auth}},
		&webpush.Options{
			HTTPClient: p.client, RecordSize: pushRecordSize, TTL: int(pushLifetime.Seconds()), Topic: topic,
			// The library puts "mailto:" before an address itself.
			Subscriber: strings.TrimPrefix(p.vapid.Subject, "mailto:"), VAPIDPublicKey: p.vapid.PublicKey, VAPIDPrivateKey: p.vapid.PrivateKey,
		})
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // the endpoint stays out of the log
	}
	if _, ok := errors.AsType[*BlockedError](err); ok {
		return blockedPush(to, err)
	}
	if err != nil {
		why := " could not be reached: " + netfault.Describe(err)
		return &Failure{Remedy: Retry, Summary: "The push service of " + to.Label + why, Reason: "a push service" + why, Err: err}
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxReplyRead)) // the status counts even if the body breaks off
	return pushFailure(to, response, body)
}
