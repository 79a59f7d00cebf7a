package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/loopback"
	"belfry/app/model"
)

func TestListenForwardsSignedEventsAndLogsTheAnswerWithoutSecrets(t *testing.T) {
	t.Parallel()
	l := newLaptop(apptest.New(t), "alice")
	l.receiver.Answer(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusAccepted)
		fmt.Fprint(w, "thanks ", r.URL, r.Header)
	})
	term := l.run("/ACME/Api", "--to", "me:url-password@"+l.receiver.Host+"/hook?key=url-key-value",
		"--events", "Issue:Opened, pr:merged pr:closed", "--filter", "actor:bob", "--header", "X-Team: header-value").await("Log: ")
	l.As("carol").OpenIssue("Not bob's")
	l.As("bob").OpenPull("Not an issue")
	l.As("bob").OpenIssue("Crash")

	got := l.receiver.Wait(model.IssueOpened, 1)[0]
	l.Must(got.Verify(term.secret()))
	if got.Path != "/hook" || got.Header.Get("X-Team") != "header-value" || !strings.HasPrefix(got.Header.Get("Authorization"), "Basic ") {
		t.Errorf("want the path, the extra header and the URL's credentials, got %s %v", got.Path, got.Header)
	}
	l.awaitNonePending(term)
	var logged struct{ Payload json.RawMessage }
	l.latestDelivery(term).Want(200, `"status":"delivered"`, `"status":202`, "thanks /hook?key=REDACTED").
		WantNot("url-key-value", "header-value", got.Header.Get("Authorization"), got.Header.Get("X-Hub-Signature-256"), got.Header.Get("Webhook-Signature")).Into(&logged)
	if !bytes.Equal(logged.Payload, got.Body) {
		t.Errorf("the log has %s, and the receiver got %s", logged.Payload, got.Body)
	}
	l.Admin().Get(term.api()).Want(200, `"login":"alice"`, `"connected":true`, `"removed_at":"2026-03-10T10:00:00Z"`)

	term.stop()
	l.Admin().Get(term.api()).Want(200, `"connected":false`)
	line := regexp.MustCompile(`(?m)^\d\d:\d\d:\d\d  issue:opened +bob opened issue #3: Crash +202 +\d+ ms$`)
	if !line.MatchString(term.String()) || len(l.receiver.Requests()) != 2 {
		t.Errorf("want the ping and one issue, got %d requests and:\n%s", len(l.receiver.Requests()), term)
	}
}

func TestListenResumesWithTheSameSecretUnlessItStartsAfresh(t *testing.T) {
	t.Parallel()
	l := newLaptop(apptest.New(t), "alice")
	first := l.listen().await("ping")
	first.stop()
	l.As("bob").OpenIssue("One")
	l.As("bob").OpenIssue("Two")

	second := l.listen().await("Resumed. 2 deliveries waited.").await("#2: Two")
	l.Must(l.receiver.Of(model.IssueOpened)[0].Verify(first.secret()))
	third := l.listen()
	second.wantExit(1, "another belfry listen has taken over")
	elsewhere := l.listen("--machine", "desk").await("is new")
	l.As("bob").OpenIssue("Three")
	third.await("#3: Three").stop()
	elsewhere.await("#3: Three").stop()

	l.As("bob").OpenIssue("Dropped")
	l.env = append(l.env, "BELFRY_LISTEN_SECRET=my own secret")
	fresh := l.listen("--fresh").await("is new")
	l.Admin().Try(http.MethodGet, first.api(), nil).Want(404)
	l.As("bob").OpenIssue("Five")
	fresh.await("#5: Five")
	issues := l.receiver.Of(model.IssueOpened)
	l.Must(issues[len(issues)-1].Verify("my own secret"))
	if text := fresh.String(); strings.Contains(text, "Dropped") || strings.Contains(text, "my own secret") {
		t.Errorf("want neither the earlier event nor the secret, got:\n%s", text)
	}
}

func TestListenTellsOfTheGapWhenItsListenerWasOff(t *testing.T) {
	t.Parallel()
	l := newLaptop(apptest.New(t), "alice")
	first := l.listen().await("ping")
	first.stop()
	l.Admin().Patch(first.api(), apptest.JSON{"active": false})
	l.As("bob").OpenIssue("Missed")
	second := l.listen().await("Resumed")
	second.stop()
	third := l.listen().await("Resumed")
	if !strings.Contains(second.String(), "There is a gap") || strings.Contains(third.String(), "gap") {
		t.Errorf("want only the first of these to tell of a gap:\n%s\n%s", second, third)
	}
}

func TestDeliveriesWaitUnharmedWhileNobodyListens(t *testing.T) {
	t.Parallel()
	l := newLaptop(apptest.New(t), "alice")
	l.receiver.Answer(hooktest.Status(http.StatusInternalServerError))
	term := l.listen().await(" 500 ")
	term.stop()
	l.As("bob").OpenIssue("While away")
	l.AdvanceDays(6)

	l.latestDelivery(term).Want(200, `"attempts":0`, "Waiting for the listener to connect")
	l.As("alice").Get("/api/user/notifications/notices").Want(200, `"items":[]`)
	status, err := l.Hub.Status(t.Context())
	l.Must(err)
	for _, traffic := range status.Traffic {
		if traffic.Name == "webhook" && traffic.Queued != 0 || len(status.Webhooks) > 0 {
			t.Errorf("the status counts the listener: %+v, %+v", traffic, status.Webhooks)
		}
	}

	// Six days are past the time for giving up on the ping, and for switching a webhook off.
	term = l.listen().await("(attempt 2)").await("While away")
	l.awaitAnswer(term, term.api(), `"failures":2`).Want(200, `"state":"failing"`)
	l.Admin().Get(term.api()+"/deliveries?status=failed").Want(200, `"items":[]`)
}

func TestAFailedDeliveryIsRetriedWhenItsTimeComesAndHoldsUpAnOrderedListener(t *testing.T) {
	t.Parallel()
	l := newLaptop(apptest.New(t, apptest.Env("BELFRY_RETRY_BASE", "100ms")), "alice")
	term := l.listen("--ordered").await("ping")
	l.receiver.Answer(hooktest.InTurn(hooktest.Status(http.StatusBadGateway), hooktest.Status(http.StatusOK)))
	l.As("bob").OpenIssue("One")
	l.awaitAnswer(term, term.api(), `"failures":1`)
	l.As("bob").OpenIssue("Two")
	l.Advance(time.Second)

	got := l.receiver.Wait(model.IssueOpened, 3)
	if got[0].ID != got[1].ID || !bytes.Contains(got[2].Body, []byte("Two")) {
		t.Errorf("want One, One and Two, got:\n%s", term)
	}
}

func TestAReceiverThatWasDownGetsItsDeliveryOnceItsPortOpens(t *testing.T) {
	t.Parallel()
	l := newLaptop(apptest.New(t, apptest.Env("BELFRY_RETRY_BASE", "1h")), "alice")
	addr := loopback.FreeAddr(t)
	term := l.run("acme", "--to", addr).await("the connection was refused")
	l.awaitAnswer(term, term.api()+"/deliveries", "Could not be reached: the connection was refused")

	port, err := net.Listen("tcp", addr)
	l.Must(err)
	receiver := &httptest.Server{Listener: port, Config: &http.Server{Handler: hooktest.Status(http.StatusOK)}}
	receiver.Start()
	defer receiver.Close()
	l.awaitAnswer(term, term.api()+"/deliveries", "Delivered on the second attempt")
}

func TestListenReportsEachWayInWhichAReceiverFails(t *testing.T) {
	t.Parallel()
	l, other, secure := newLaptop(apptest.New(t), "alice"), hooktest.New(t), hooktest.NewTLS(t)
	l.receiver.AnswerAt("/moved", hooktest.Status(http.StatusTemporaryRedirect, "Location", other.URL))
	l.receiver.AnswerAt("/slow", hooktest.Hang(nil))
	l.receiver.AnswerAt("/gone", hooktest.Status(http.StatusGone))
	for want, flags := range map[string][]string{
		"A listener follows no redirect":    {"--to", l.receiver.URL + "/moved"},
		"Timed out: no answer within 50ms":  {"--to", l.receiver.URL + "/slow", "--timeout", "50ms"},
		"Your certificate was not accepted": {"--to", secure.URL},
		`"summary":"Delivered"`:             {"--to", secure.URL + "/trusted", "--insecure"},
	} {
		term := l.run(append(flags, "acme/api")...).await("Log: ")
		l.awaitAnswer(term, term.api()+"/deliveries", want)
	}
	l.run("acme/api", "--to", l.receiver.URL+"/gone").await("answered 410 Gone. Switch the listener on at")
	l.As("alice").Get("/api/user/notifications/notices").Want(200, `"items":[]`)
	if other.Connections() > 0 {
		t.Error("the redirect was followed")
	}
}

func TestCutConnectionsLoseAndRepeatNothing(t *testing.T) {
	t.Parallel()
	l := newLaptop(apptest.New(t), "alice")
	var polls, reports atomic.Int32
	l.behindProxy(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		isPoll, isReport := strings.HasSuffix(r.URL.Path, "/next"), strings.HasSuffix(r.URL.Path, "/answers")
		answer := httptest.NewRecorder()
		switch {
		case isPoll && polls.Add(1) == 1: // half of the delivery arrives
			next.ServeHTTP(answer, r)
			_, _ = w.Write(answer.Body.Bytes()[:answer.Body.Len()/2])
			_ = http.NewResponseController(w).Flush()
			hooktest.Drop(w, r)
		case isPoll && polls.Load() == 2:
			fmt.Fprint(w, "<h1>Sign in to this network</h1>")
		case isReport && reports.Add(1) == 1: // the report is lost
			hooktest.Drop(w, r)
		case isReport && reports.Load() == 2: // the answer to it is lost
			next.ServeHTTP(answer, r)
			hooktest.Drop(w, r)
		default:
			next.ServeHTTP(w, r)
		}
	})
	term := l.listen().await("Connected again")
	l.latestDelivery(term).Want(200, `"status":"delivered"`, `"attempts":1`)
	if got, said := len(l.receiver.Requests()), strings.Count(term.String(), "Trying until"); got != 1 || said != 2 {
		t.Errorf("want one request, and one line for each of two outages; got %d and:\n%s", got, term)
	}
}

func TestListenGoesOnThroughARestartOfBelfry(t *testing.T) {
	t.Parallel()
	l := newLaptop(apptest.New(t), "alice")
	term, release := l.listen().await("ping"), make(chan struct{})
	l.receiver.Answer(hooktest.Hang(release))
	l.As("bob").OpenIssue("In flight")
	l.receiver.Wait(model.IssueOpened, 1)
	l.Stop()
	close(release)
	term.await("Trying until Belfry answers")
	l.Start()

	term.await("Connected again. No deliveries waited.")
	l.As("bob").OpenIssue("After")
	term.await("#2: After")
	l.WantWebhooks(l.receiver, model.IssueOpened, 2)
}

func TestListenEndsWhenItMayNoLongerListen(t *testing.T) {
	t.Parallel()
	for want, end := range map[string]func(*laptop, *terminal){
		"the token is no longer valid": func(l *laptop, _ *terminal) { l.revoke() },
		"you no longer administer": func(l *laptop, _ *terminal) {
			l.As("alice").Put("/api/repos/acme/api/collaborators/bob", apptest.JSON{"permission": "write"})
		},
		"it was deleted": func(l *laptop, term *terminal) { l.As("alice").Delete(term.api()) },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			l := newLaptop(apptest.New(t), "bob")
			l.run("acme/api", "--to", l.receiver.URL).wantExit(1, "you administer no repository or organization of that name")
			l.As("alice").Put("/api/repos/acme/api/collaborators/bob", apptest.JSON{"permission": "admin"})
			term := l.listen()
			l.awaitNonePending(term)
			end(l, term)
			l.As("carol").OpenIssue("Too late")
			term.wantExit(1, want)
			l.WantWebhooks(l.receiver, model.IssueOpened, 0)
			l.Advance(time.Hour)
			l.As("alice").Get("/api/user/notifications/notices").Want(200, `"items":[]`)
		})
	}
}

func TestAListenerIsDeletedSevenDaysAfterItsLastPollAndItsCommandTellsOfTheGap(t *testing.T) {
	t.Parallel()
	l := newLaptop(apptest.New(t), "alice")
	var isCut atomic.Bool
	l.behindProxy(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if isCut.Load() {
			hooktest.Drop(w, r)
		}
		next.ServeHTTP(w, r)
	})
	term := l.listen().await("ping")
	l.AdvanceDays(5)
	l.As("bob").OpenIssue("Day five")
	l.awaitAnswer(term, term.api(), `"removed_at":"2026-03-15T10:00:00Z"`)
	isCut.Store(true)
	l.As("bob").OpenIssue("Ends the open poll")
	term.await("Trying until")

	l.AdvanceDays(6)
	l.Admin().Get(term.api()).Want(200, `"connected":false`)
	l.Advance(25 * time.Hour)
	l.WantRows("webhook_deliveries", 0)
	isCut.Store(false)
	term.wantExit(1, "went unused for 7 days. There is a gap")
	l.listen().await("is new")
}

func TestListenCatchesUpOnAThousandDeliveriesInOrder(t *testing.T) {
	t.Parallel()
	const waiting = 1000
	l := newLaptop(apptest.New(t), "alice")
	issue := l.As("bob").OpenIssue("Busy")
	l.listen().await("ping").stop()
	for range waiting {
		issue.Comment("More")
	}
	l.awaitNonePending(l.listen().await("1000 deliveries waited"))
	var last int64
	for _, got := range l.WantWebhooks(l.receiver, model.CommentCreated, waiting) {
		var body struct {
			Details struct {
				ID int64 `json:"comment_id"`
			}
		}
		if l.Must(json.Unmarshal(got.Body, &body)); body.Details.ID <= last {
			t.Fatalf("comment %d came after %d", body.Details.ID, last)
		}
		last = body.Details.ID
	}
}

func TestListenSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	l := newLaptop(apptest.New(t), "alice")
	to := l.receiver.URL
	l.run("acme/api").wantExit(2, "--to")
	l.run("acme/api", "--to", "ftp://localhost/hook").wantExit(2, "--to: must be an http or https address")
	l.run("acme/api", "--to", "localhost:99999").wantExit(2, "--to: must have a port")
	l.run("acme/api", "--to", to, "--events", " , ").wantExit(2, "names no event")
	l.run("acme/api", "--to", to, "--header", "X-Team").wantExit(2, "--header: ")
	l.run("acme/api", "--to", to, "--timeout", "0").wantExit(2, "--timeout: must be")
	l.run("acme/api", "--to", to, "--events", "pr:opend").wantExit(1, "events: ")
	l.run("acme/api", "--to", to, "--filter", "is:unread").wantExit(1, "filter: ")
	l.run("acme/api", "--to", to, "--secret", "whsec_!").wantExit(1, "secret: ")
	l.run("acme/api", "--to", to, "--forge").wantExit(1, "acme/api is on no forge, so there is nothing to relay. For a forge's that has yet to send an event, write acme@CONNECTION/api")
	l.run("acme/nope", "--to", to).wantExit(1, "you administer no")
	l.run("acme/api", "--to", to, "--token", "wrong").wantExit(1, "the token is not valid")
	l.run("acme/api", "--to", to, "--url", to).wantExit(1, "not as Belfry does")
	l.WantRows("webhooks", 0)
}
