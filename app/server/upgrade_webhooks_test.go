package server_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
	"belfry/app/payload"
)

// addWaitingWebhooks leaves one delivery that waits for its retry, and one that is
// in flight until release is called. Its job is what the queue's table holds.
func (m maker) addWaitingWebhooks() (release func()) {
	alice := m.As("alice")
	m.receiver.AnswerAt("/gone", hooktest.Status(http.StatusGone))
	alice.AddWebhook(m.receiver.URL + "/gone").WantState("disabled")

	address := m.receiver.URL + "/ci"
	hook := alice.AddWebhook(address)
	alice.Post(hook.API()+"/rotate", nil).Into(&hook)
	m.Settle()
	m.receiver.Answer(hooktest.Status(http.StatusServiceUnavailable))
	issue := alice.OpenIssue("Waits for the receiver")
	m.Settle()
	hanging := make(chan struct{})
	m.receiver.Answer(hooktest.Hang(hanging))
	issue.Close()

	m.known.Webhook = waitingWebhook{ID: hook.ID, URL: address, Secret: hook.Secret, Bodies: map[string]string{}}
	for _, event := range []model.EventKind{model.IssueOpened, model.IssueClosed} {
		request := m.receiver.Wait(event, 1)[0]
		m.known.Webhook.Bodies[request.ID] = string(request.Body)
	}
	return func() { close(hanging) }
}

func checkWaitingWebhooks(u upgraded) {
	alice, hook := u.As("alice"), u.known.Webhook
	path := fmt.Sprint("/api/hooks/", hook.ID)
	alice.Get(path).Want(http.StatusOK, hook.URL)
	alice.Patch(path, JSON{"url": u.receiver.URL + "/moved"})
	u.Settle()

	bodies := map[string]string{}
	for _, request := range u.receiver.Requests() {
		u.Must(request.Verify(hook.Secret))
		bodies[request.ID] = string(request.Body)
	}
	if !maps.Equal(bodies, hook.Bodies) {
		u.T.Errorf("deliveries:\nwant %v\ngot  %v", hook.Bodies, bodies)
	}
	alice.Get(path+"/deliveries").WantNot(`"pending"`, `"failed"`)
	for id, body := range hook.Bodies {
		var envelope payload.Envelope
		u.Must(json.Unmarshal([]byte(body), &envelope))
		for _, search := range []string{envelope.ID, fmt.Sprint("acme/api%23", envelope.Subject.Number)} {
			alice.Get(path+"/deliveries?q="+search).Want(http.StatusOK, id).WantNot(`"ping"`)
		}
	}
	alice.Get(apptest.Notifications+"/notices").Want(http.StatusOK, "switched off")
}

// The sample of format 1 has no rotation, so this writes one into it as that format did.
func TestASecretReplacedBeforeAnUpgradeGoesOnSigning(t *testing.T) {
	t.Parallel()
	s := readSample(t, "testdata/format1")
	hook := s.manifest.Webhook
	s.change(t, `UPDATE webhooks SET sealed_old_secret = sealed_secret, rotated_at = ?1,
		sealed_secret = (SELECT sealed_secret FROM webhooks WHERE id <> ?2) WHERE id = ?2`, s.manifest.Clock.UTC().UnixMilli(), hook.ID)

	u := upgrade(t, s)
	u.As("alice").Patch(fmt.Sprint("/api/hooks/", hook.ID), JSON{"url": u.receiver.URL + "/moved"})
	request := u.WantWebhooks(u.receiver, model.IssueOpened, 1)[0]
	u.Must(request.VerifyStandard(hook.Secret))
	if request.Verify(hook.Secret) == nil {
		t.Error("the replaced secret is still the current one")
	}
}
