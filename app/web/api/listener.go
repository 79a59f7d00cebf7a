package api

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"belfry/app/hub/webhook"
	"belfry/app/model"
	"belfry/app/web/router"
)

// A delivery is written in parts, each with its own deadline: a slow line may take
// as long as it needs, and a machine that has gone to sleep soon gives the memory back.
const (
	deliveryPart     = 48 << 10
	deliveryPartTime = 30 * time.Second
)

// listenerHandlers serve `belfry listen`.
type listenerHandlers struct {
	webhooks *webhook.Endpoints
	auth     router.Auth
}

func (h listenerHandlers) addRoutes(r routes) {
	r.callers.POST("/listeners", h.startListener)
	listener := r.callers.Under("/listeners/:id")
	listener.GET("/next", h.pollListener)
	listener.POST("/answers", h.reportAnswer)
	listener.POST("/stop", h.stopListener)
}

type listenerJSON struct {
	Login     string     `json:"login"`
	Machine   string     `json:"machine"`
	Connected bool       `json:"connected"`
	SeenAt    model.Time `json:"seen_at"`
	RemovedAt model.Time `json:"removed_at"`
}

func listenerOf(hook model.Webhook) *listenerJSON {
	l := hook.Listener
	if l == nil {
		return nil
	}
	return &listenerJSON{Login: hook.CreatorLogin, Machine: l.Machine, Connected: l.IsConnected, SeenAt: l.SeenAt, RemovedAt: l.RemovedAt()}
}

func (h listenerHandlers) startListener(r *request) error {
	var in webhook.ListenerInput
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	started, err := h.webhooks.StartListener(r.Ctx, r.User(), in)
	if err != nil {
		return err
	}
	status := http.StatusCreated
	if started.IsResumed {
		status = http.StatusOK
	}
	return r.JSON(status, struct {
		webhookWithSecretJSON
		Owner   string `json:"owner"`
		Run     string `json:"run"`
		Resumed bool   `json:"resumed"`
		WasOff  bool   `json:"was_off"`
	}{webhookWithSecretJSON{webhookOf(started.Webhook), started.Secret}, started.Owner.Slug(), started.Run, started.IsResumed, started.WasOff})
}

type pollJSON struct {
	State   model.WebhookState `json:"state"`
	Summary string             `json:"summary"`
	Waiting int64              `json:"waiting"`
	// Delivery comes last, and so does its body, for writePoll.
	Delivery *signedDeliveryJSON `json:"delivery"`
}

type signedDeliveryJSON struct {
	ID       string          `json:"id"`
	Attempt  int64           `json:"attempt"`
	SignedAt model.Time      `json:"signed_at"`
	Event    model.EventKind `json:"event"`
	Message  string          `json:"message"`
	Headers  http.Header     `json:"headers"`
	Body     string          `json:"body"`
}

func (h listenerHandlers) pollListener(r *request) error {
	id, run, wait := r.WebhookID(), r.QueryParam("run"), model.ListenerWait
	if text := r.QueryParam("wait"); text != "" {
		seconds, err := strconv.ParseUint(text, 10, 16)
		if err != nil {
			return model.Invalid("wait", "must be a number of seconds, such as %d", model.ListenerWait/time.Second)
		}
		wait = time.Duration(seconds) * time.Second
	}
	err := h.webhooks.AwaitListenerDelivery(r.Ctx, r.User(), id, run, wait)
	// The token may have been revoked during the wait.
	if err = cmp.Or(h.auth.ReadCredentials(r.shared), err); err == nil {
		err = h.webhooks.NextListenerDelivery(r.Ctx, r.User(), id, run, func(next webhook.ListenerPoll) { r.writePoll(next) })
	}
	if r.Request().Context().Err() != nil {
		return nil //nolint:nilerr // the command has gone, which is no fault
	}
	return err
}

// writePoll encodes the body as it writes it, since that may have 25 MB. If writing fails, the command polls again.
func (r *request) writePoll(next webhook.ListenerPoll) {
	out := pollJSON{State: next.State(), Summary: next.Summary(), Waiting: next.Waiting}
	d := next.Delivery
	if d == nil {
		_ = r.JSON(http.StatusOK, out)
		return
	}
	out.Delivery = &signedDeliveryJSON{ID: d.ID, Attempt: d.Attempt, SignedAt: d.SignedAt, Event: d.Event, Message: d.Message, Headers: d.Header}
	const afterBody = `"}}`
	withoutBody, _ := json.Marshal(out) // none of its types can fail
	w := r.Response()
	w.Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	_, _ = w.Write(bytes.TrimSuffix(withoutBody, []byte(afterBody)))
	encoder := base64.NewEncoder(base64.StdEncoding, w)
	for part := range slices.Chunk(d.Body, deliveryPart) {
		_ = http.NewResponseController(w.Writer).SetWriteDeadline(time.Now().Add(deliveryPartTime))
		if _, err := encoder.Write(part); err != nil {
			return
		}
	}
	_ = encoder.Close()
	_, _ = io.WriteString(w, afterBody)
}

func (h listenerHandlers) reportAnswer(r *request) error {
	var in webhook.ListenerAnswer
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	return r.done(h.webhooks.RecordListenerAnswer(r.Ctx, r.User(), r.WebhookID(), in))
}

func (h listenerHandlers) stopListener(r *request) error {
	var in struct {
		Run string `json:"run"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	return r.done(h.webhooks.StopListener(r.Ctx, r.User(), r.WebhookID(), in.Run))
}
