package hooktest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"belfry/app/model"
	"belfry/app/payload"
)

// Request is one request as it arrived.
type Request struct {
	ID     string // of the delivery
	Event  model.EventKind
	Method string
	Path   string
	Header http.Header
	Body   []byte
	At     time.Time
}

// Verify checks both signatures as a receiver would.
func (r Request) Verify(secret string) error {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(r.Body)
	if r.Header.Get("X-Hub-Signature-256") != "sha256="+hex.EncodeToString(mac.Sum(nil)) {
		return errors.New("X-Hub-Signature-256 does not fit the body")
	}
	return r.VerifyStandard(secret)
}

// VerifyStandard checks webhook-signature with the Standard Webhooks library.
// It ignores how old the request is, since tests move the clock.
func (r Request) VerifyStandard(secret string) error {
	verifier, err := standardwebhooks.NewWebhookRaw([]byte(secret))
	if strings.HasPrefix(secret, "whsec_") {
		verifier, err = standardwebhooks.NewWebhook(secret)
	}
	if err != nil {
		return err
	}
	return verifier.VerifyIgnoringTimestamp(r.Body, r.Header)
}

// Envelope reads the body, sent as JSON or as a form.
func (r Request) Envelope(t testing.TB) payload.Envelope {
	t.Helper()
	body := r.Body
	if r.Header.Get("Content-Type") == "application/x-www-form-urlencoded" {
		form, err := url.ParseQuery(string(body))
		if err != nil {
			t.Fatalf("the form is unreadable: %v", err)
		}
		body = []byte(form.Get("payload"))
	}
	var envelope payload.Envelope
	if err := json.Unmarshal(body, &envelope); err != nil {
		t.Fatalf("the payload is unreadable: %v\n%s", err, body)
	}
	return envelope
}
