package gitlab

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
)

// Adapter reads GitLab's webhooks.
type Adapter struct{}

// Verify implements forge.Adapter. The secret is either GitLab's secret token,
// which it sends as it is, or its signing token.
func (Adapter) Verify(header http.Header, body []byte, secret string) ([]byte, error) {
	sent, known := sha256.Sum256([]byte(header.Get("X-Gitlab-Token"))), sha256.Sum256([]byte(secret))
	if !hmac.Equal(sent[:], known[:]) && !signed(header, body, secret) {
		return nil, forge.ErrSignature
	}
	return body, nil
}

// signed checks a Standard Webhooks signature. Its age does not matter, since
// a repeated delivery announces nothing.
func signed(header http.Header, body []byte, secret string) bool {
	key := []byte(secret)
	if encoded, found := strings.CutPrefix(secret, "whsec_"); found {
		if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			key = decoded
		}
	}
	mac := hmac.New(sha256.New, key)
	mac.Write(fmt.Appendf(nil, "%s.%s.", header.Get("Webhook-Id"), header.Get("Webhook-Timestamp")))
	mac.Write(body)
	want := []byte("v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	for signature := range strings.FieldsSeq(header.Get("Webhook-Signature")) {
		if hmac.Equal([]byte(signature), want) {
			return true
		}
	}
	return false
}

// Translate implements forge.Adapter.
func (Adapter) Translate(header http.Header, payload []byte) (forge.Delivery, error) {
	delivery := forge.Delivery{ID: cmp.Or(header.Get("Webhook-Id"), header.Get("Idempotency-Key"))}
	var head struct {
		ObjectKind string `json:"object_kind"`
		EventName  string `json:"event_name"` // members, projects and subgroups have only this
	}
	if err := forge.Decode(payload, &head); err != nil {
		return delivery, err
	}
	delivery.Event = cmp.Or(head.ObjectKind, head.EventName)
	var err error
	switch delivery.Event {
	case "":
		err = model.Invalid("object_kind", "is missing")
	case "issue", "work_item", "merge_request":
		err = translate[threadHook](payload, &delivery)
	case "note":
		err = translate[noteHook](payload, &delivery)
	case "pipeline":
		err = translate[pipelineHook](payload, &delivery)
	case "release":
		err = translate[releaseHook](payload, &delivery)
	case "deployment":
		err = translate[deploymentHook](payload, &delivery)
	case "vulnerability":
		err = translate[vulnerabilityHook](payload, &delivery)
	case "push":
		err = translate[pushHook](payload, &delivery)
	case "project_destroy":
		err = translate[destroyHook](payload, &delivery)
	}
	delivery.NeedsSync = head.ObjectKind == "" && changesAccess(head.EventName)
	if err == nil && delivery.NeedsSync {
		err = readAccessChange(payload, &delivery)
	}
	return delivery, err
}

// event is the payload of one kind of webhook.
type event interface {
	changes() (action string, changes []forge.Change)
}

func translate[E event](payload []byte, delivery *forge.Delivery) error {
	var e E
	if err := forge.Decode(payload, &e); err != nil {
		return err
	}
	action, changes := e.changes()
	delivery.Event, delivery.Changes = forge.EventName(delivery.Event, action), changes
	return nil
}
