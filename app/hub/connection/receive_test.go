package connection_test

import (
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestInboundLogKeepsOnlyTheLatest(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	for range 205 {
		f.Send(f.Request("star"))
	}
	f.Send(f.Ask("bob"))
	f.WantRows("inbound_log", 200)
	f.Admin().Get("/api/admin/connections/corp/inbound?limit=1").Want(http.StatusOK, `"event":"pull_request review_requested"`, `"outcome":"announced"`)
}

func TestInboundLargeBodiesInEveryEncoding(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.Thread["body"] = strings.Repeat("a+b & é ", 150_000)
		form := f.Ask("bob")
		form.IsForm = true
		header, body := f.Ask("carol").Signed()
		header.Set("Content-Type", "application/json; charset=utf-8")

		f.Send(form)
		f.Post(header, body).Want(http.StatusOK)
		f.WantInbox("bob", connectiontest.InboundRequest)
		f.WantInbox("carol", connectiontest.InboundRequest)
	})
}

func TestInboundRefusalsStoreNothing(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		good := f.Ask("bob")
		header, body := good.Signed()
		broken, unnamed := good, good
		broken.Payload, unnamed.Event = good.Payload[:40], ""

		f.Post(header, append(body, ' ')).Want(http.StatusUnauthorized, "signature")
		f.Post(nil, body).Want(http.StatusUnauthorized)
		f.Post(broken.Signed()).Want(http.StatusBadRequest, "JSON")
		f.Post(unnamed.Signed()).Want(http.StatusBadRequest, "header")
		f.Post(f.Request("pull_request", apptest.JSON{"action": "opened"}).Signed()).Want(http.StatusUnprocessableEntity, "repository")
		f.Post(f.Event("issues", "opened", "alice", nil).Signed()).Want(http.StatusUnprocessableEntity, "issue")
		f.Post(header, make([]byte, model.MaxForgePayload+1)).Want(http.StatusRequestEntityTooLarge, "25 MB")
		f.Stranger().Try(http.MethodPost, "/hooks/nowhere", body).Want(http.StatusNotFound, "nowhere")

		f.WantRows("repos WHERE connection_id", 0)
		f.WantRows("inbound_log", 0)
		f.WantInbox("bob")
	})
}

func TestGitLabWrongTokenIsRefused(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "issue")
	header, body := f.Act("open", "alice").Signed()
	header.Set("X-Gitlab-Token", forgetest.Secret+"x")
	f.Post(header, body).Want(http.StatusUnauthorized)
	f.WantRows("threads", 0)
}

func TestInboundDeliveryThatFailedIsProcessedWhenSentAgain(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.ExpectErrors()
	header, body := f.Ask("bob").Signed()
	_, err := f.SQL().Exec("CREATE TRIGGER fault BEFORE INSERT ON inbound_log BEGIN SELECT RAISE(ABORT, 'a fault'); END")
	f.Must(err)
	f.Post(header, body).Want(http.StatusInternalServerError)
	f.WantInbox("bob")

	_, err = f.SQL().Exec("DROP TRIGGER fault")
	f.Must(err)
	f.Post(header, body).Want(http.StatusOK)
	f.WantLine("bob", connectiontest.InboundRequest, "review_requested", 1)
}
