// Package forgetest stands in for the forges in tests: their webhook requests, and
// a local GitHub, GitLab or Gitea with the parts of its published API and sign-in
// that Belfry uses.
package forgetest

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"

	"belfry/app/model"
)

// Secret signs every request made here, and the recorded ones.
const Secret = "belfry-test-secret"

// Request is one webhook, before it is signed.
type Request struct {
	Kind    model.ForgeKind
	Event   string // GitLab names it in the payload instead
	Payload string
	IsForm  bool
}

// Sign is the HMAC-SHA256 of text under Secret, in hex.
func Sign(text string) string {
	mac := hmac.New(sha256.New, []byte(Secret))
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}

// Signed gives the request's headers, with a new delivery id, and its body.
func (r Request) Signed() (http.Header, []byte) {
	header, body := http.Header{"Content-Type": {"application/json"}}, r.Payload
	if r.IsForm {
		header.Set("Content-Type", "application/x-www-form-urlencoded")
		body = "payload=" + url.QueryEscape(r.Payload)
	}
	switch r.Kind {
	case model.GitHub:
		header.Set("X-GitHub-Event", r.Event)
		header.Set("X-GitHub-Delivery", rand.Text())
		header.Set("X-Hub-Signature-256", "sha256="+Sign(body))
	case model.Gitea:
		header.Set("X-Gitea-Event-Type", r.Event)
		header.Set("X-Gitea-Delivery", rand.Text())
		header.Set("X-Gitea-Signature", Sign(r.Payload))
	case model.GitLab:
		header.Set("Idempotency-Key", rand.Text())
		header.Set("X-Gitlab-Token", Secret)
	}
	return header, []byte(body)
}
