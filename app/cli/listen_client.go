package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"belfry/app/hub/webhook"
	"belfry/app/model"
)

const (
	// A connection that has been silent for this long is taken to be dead.
	maxSilence = model.ListenerWait + 15*time.Second
	// An answer holds at most one body, in base64.
	maxPollAnswer = 2 * model.MaxForgePayload
)

// listenerClient calls the API for one listener.
type listenerClient struct {
	apiClient
	listener startedListener
}

type startedListener struct {
	ID                 model.WebhookID
	Owner, Awaits, URL string
	Run, Secret        string
	Events             []string
	Resumed            bool
	WasOff             bool `json:"was_off"`
}

type pollAnswer struct {
	State    model.WebhookState
	Summary  string
	Waiting  int64
	Delivery *signedDelivery
}

type signedDelivery struct {
	ID, Event, Message string
	Attempt            int64
	SignedAt           model.Time `json:"signed_at"`
	Headers            http.Header
	Body               []byte
}

type stopRequest struct {
	Run string `json:"run"`
}

func (c *listenerClient) start(ctx context.Context, in webhook.ListenerInput) error {
	return c.exchange(ctx, http.MethodPost, "/api/listeners", encode(in), func(content []byte) bool {
		return json.Unmarshal(content, &c.listener) == nil && c.listener.Run != ""
	})
}

func (c *listenerClient) poll(ctx context.Context, wait time.Duration) (answer pollAnswer, err error) {
	path := fmt.Sprintf("/api/listeners/%d/next?run=%s&wait=%d", c.listener.ID, url.QueryEscape(c.listener.Run), wait/time.Second)
	err = c.exchange(ctx, http.MethodGet, path, nil, func(content []byte) bool { return json.Unmarshal(content, &answer) == nil && answer.State != "" })
	return answer, err
}

func (c *listenerClient) report(ctx context.Context, answer webhook.ListenerAnswer) error {
	return c.exchange(ctx, http.MethodPost, fmt.Sprintf("/api/listeners/%d/answers", c.listener.ID), encode(answer), isEmpty)
}

func (c *listenerClient) tryNow(ctx context.Context) error {
	return c.exchange(ctx, http.MethodPost, fmt.Sprintf("/api/hooks/%d/try", c.listener.ID), nil, isEmpty)
}

func (c *listenerClient) stop(ctx context.Context) error {
	return c.exchange(ctx, http.MethodPost, fmt.Sprintf("/api/listeners/%d/stop", c.listener.ID), encode(stopRequest{c.listener.Run}), isEmpty)
}

func (c *listenerClient) page() string {
	return c.base.String() + model.Webhook{ID: c.listener.ID}.Path()
}

func encode[T webhook.ListenerInput | webhook.ListenerAnswer | stopRequest](body T) []byte {
	content, _ := json.Marshal(body) // none of these types can fail
	return content
}

func isEmpty(content []byte) bool { return len(content) == 0 }

// exchange makes one request. accept reads the answer, and tells whether it is Belfry's.
func (c *listenerClient) exchange(ctx context.Context, method, path string, body []byte, accept func([]byte) bool) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watch := watchSilence(ctx, cancel)
	response, err := c.call(ctx, method, path, body, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.TeeReader(io.LimitReader(response.Body, maxPollAnswer), watch))
	switch {
	case errors.Is(err, errSilence):
		return unavailable("%w", err)
	case err != nil:
		return unavailable("the answer of %s broke off: %w", c.base, err)
	case !accept(content):
		return c.notBelfry(response)
	default:
		return nil
	}
}

var errSilence = errors.New("the connection went silent, or this machine slept")

// silenceWatch ends a request on which nothing has arrived for maxSilence. It goes by the wall clock, since timers stand
// still while a machine sleeps. That also drops a delivery that arrived during the sleep, whose timestamp a receiver would refuse.
type silenceWatch struct{ heardAt atomic.Int64 }

func watchSilence(ctx context.Context, cancel context.CancelCauseFunc) *silenceWatch {
	w := &silenceWatch{}
	w.heardAt.Store(time.Now().UnixMilli())
	go func() {
		for pause(ctx, time.Second) {
			if w.isSilent() {
				cancel(errSilence)
			}
		}
	}()
	return w
}

func (w *silenceWatch) isSilent() bool {
	return time.Since(time.UnixMilli(w.heardAt.Load())) > maxSilence
}

func (w *silenceWatch) Write(arrived []byte) (int, error) {
	if w.isSilent() {
		return 0, errSilence
	}
	w.heardAt.Store(time.Now().UnixMilli())
	return len(arrived), nil
}
