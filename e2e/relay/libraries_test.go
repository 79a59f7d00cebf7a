//go:build e2e

package relay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	playgitea "github.com/go-playground/webhooks/v6/gitea"
	playgithub "github.com/go-playground/webhooks/v6/github"
	playgitlab "github.com/go-playground/webhooks/v6/gitlab"
	"github.com/google/go-github/v93/github"
	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

// library is one that receivers are built on.
type library struct {
	name string
	read reader
}

// reader gives one reading for each webhook.
type reader func(t *testing.T, webhooks []forgetest.Sample, secret string) []reading

// reading is what a library makes of a webhook.
type reading struct {
	IsVerified bool
	Event      string
	DeliveryID string // where the library reads one
	Parsed     string // the type of the payload, or the event that a handler was called for
	Error      string
}

var libraries = map[model.ForgeKind][]library{
	model.GitHub: {{"go-github", each(readWithGoGitHub)}, {"@octokit/webhooks", readWithOctokit}, {"go-playground", each(readGitHubWithPlayground)}},
	model.GitLab: {{"client-go", each(readWithGitLabClient)}, {"go-playground", each(readGitLabWithPlayground)}},
	model.Gitea:  {{"go-playground", each(readGiteaWithPlayground)}},
}

func each(read func(t *testing.T, request *http.Request, secret string) reading) reader {
	return func(t *testing.T, webhooks []forgetest.Sample, secret string) []reading {
		return model.Map(webhooks, func(webhook forgetest.Sample) reading {
			request := httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(webhook.Body))
			request.Header = webhook.Header
			return read(t, request, secret)
		})
	}
}

func (r reading) with(payload any, err error) reading {
	if err != nil {
		r.Error = err.Error()
	} else {
		r.Parsed = fmt.Sprintf("%T", payload)
	}
	return r
}

func readWithGoGitHub(_ *testing.T, request *http.Request, secret string) reading {
	payload, err := github.ValidatePayload(request, []byte(secret))
	if err != nil {
		return reading{Error: err.Error()}
	}
	event := github.WebHookType(request)
	return reading{IsVerified: true, Event: event, DeliveryID: github.DeliveryID(request)}.with(github.ParseWebHook(event, payload))
}

func readWithOctokit(t *testing.T, webhooks []forgetest.Sample, secret string) (readings []reading) {
	t.Helper()
	input, err := json.Marshal(webhooks)
	rig.Must(t, err)
	rig.Must(t, json.Unmarshal([]byte(rig.Node(t, input, "testdata/octokit.js", secret)), &readings))
	return readings
}

func readWithGitLabClient(t *testing.T, request *http.Request, secret string) reading {
	var body bytes.Buffer
	_, err := body.ReadFrom(request.Body)
	rig.Must(t, err)
	event := gitlab.HookEventType(request)
	return reading{IsVerified: gitlab.HookEventToken(request) == secret, Event: string(event)}.with(gitlab.ParseWebhook(event, body.Bytes()))
}

// A go-playground parser is told which events to expect. It is given the one that came, so that it verifies them all.

func readGitHubWithPlayground(t *testing.T, request *http.Request, secret string) reading {
	parser, err := playgithub.New(playgithub.Options.Secret(secret))
	rig.Must(t, err)
	event := request.Header.Get("X-GitHub-Event")
	payload, err := parser.Parse(request, playgithub.Event(event))
	isRefused := isAny(err, playgithub.ErrMissingGithubEventHeader, playgithub.ErrMissingHubSignatureHeader, playgithub.ErrHMACVerificationFailed)
	return reading{IsVerified: !isRefused, Event: event}.with(payload, err)
}

func readGitLabWithPlayground(t *testing.T, request *http.Request, secret string) reading {
	parser, err := playgitlab.New(playgitlab.Options.Secret(secret))
	rig.Must(t, err)
	event := request.Header.Get("X-Gitlab-Event")
	payload, err := parser.Parse(request, playgitlab.Event(event))
	isRefused := isAny(err, playgitlab.ErrMissingGitLabEventHeader, playgitlab.ErrGitLabTokenVerificationFailed)
	return reading{IsVerified: !isRefused, Event: event}.with(payload, err)
}

func readGiteaWithPlayground(t *testing.T, request *http.Request, secret string) reading {
	parser, err := playgitea.New(playgitea.Options.Secret(secret))
	rig.Must(t, err)
	event := request.Header.Get("X-Gitea-Event")
	payload, err := parser.Parse(request, playgitea.Event(event))
	isRefused := isAny(err, playgitea.ErrMissingGiteaEventHeader, playgitea.ErrMissingGiteaSignatureHeader, playgitea.ErrHMACVerificationFailed)
	return reading{IsVerified: !isRefused, Event: event}.with(payload, err)
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}
