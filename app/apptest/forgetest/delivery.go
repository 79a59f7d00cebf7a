package forgetest

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
)

// webhook is what the forge has to tell its hooks.
type webhook struct {
	event string
	body  object
}

// Delivery is one webhook on its way to one hook.
type Delivery struct {
	Event string
	Body  string

	f           *Forge
	url, secret string
}

// Capture runs do, and gives its webhooks in order without sending them.
func (f *Forge) Capture(do func()) (captured []Delivery) {
	swap := func(into *[]Delivery) (earlier *[]Delivery) {
		defer f.lock()()
		earlier, f.captured = f.captured, into
		return earlier
	}
	defer swap(swap(&captured))
	do()
	return captured
}

// Unheard runs do while every webhook is lost, as when the receiver is down.
func (f *Forge) Unheard(do func()) { f.Capture(do) }

// Send delivers the webhook, which must be accepted. It may be sent again.
func (d Delivery) Send() {
	d.f.t.Helper()
	if err := d.try(); err != nil {
		d.f.t.Fatal(err)
	}
}

var errRefused = errors.New("a webhook was refused")

func (d Delivery) try() error {
	f := d.f
	req, err := http.NewRequest(http.MethodPost, d.url, bytes.NewBufferString(d.Body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set(f.dialect.eventHeader(), d.Event)
	unlock := f.lock()
	f.dialect.sign(req.Header, []byte(d.Body), d.secret)
	unlock()
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	res.Body.Close()
	if res.StatusCode/100 != 2 {
		return fmt.Errorf("%w: %s answered %s to %s %s", errRefused, req.URL, res.Status, d.Event, d.Body)
	}
	return nil
}

// act changes the model, and then delivers what that gave. The receiver may call the API meanwhile.
func (f *Forge) act(org *Org, change func() []webhook) {
	f.t.Helper()
	if f.BeforeEach != nil {
		f.BeforeEach()
	}
	for _, delivery := range f.deliveries(org, change) {
		delivery.Send()
	}
}

func (f *Forge) deliveries(org *Org, change func() []webhook) []Delivery {
	defer f.lock()()
	return f.address(org, change())
}

// address gives the deliveries of these webhooks, unless they are being captured.
func (f *Forge) address(org *Org, sent []webhook) (due []Delivery) {
	for _, w := range sent {
		for _, h := range org.hooks() {
			if h.isActive && h.covers(w) && (h.isByHand || f.dialect.isSubscribed(h.events, w)) {
				due = append(due, Delivery{Event: w.event, Body: encode(w.body), f: f, url: h.url, secret: h.secret})
			}
		}
	}
	if f.captured != nil {
		*f.captured = append(*f.captured, due...)
		return nil
	}
	return due
}

func signature(body []byte, secret string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return hex.EncodeToString(mac.Sum(nil))
}
