package webhook_test

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/forge"
	"belfry/app/forge/gitea"
	"belfry/app/forge/github"
	"belfry/app/forge/gitlab"
	"belfry/app/model"
)

const (
	apiRepo = connectiontest.RepoAPI
	acmeOrg = "/api/orgs/acme@corp"
)

// relayWorld is a connection without a token, and one receiver whose paths stand for different systems.
type relayWorld struct {
	*connectiontest.Inbound
	receiver *hooktest.Receiver
}

func newRelayWorld(t *testing.T, kind model.ForgeKind, options ...apptest.Option) relayWorld {
	receiver := hooktest.New(t)
	return relayWorld{connectiontest.NewInbound(t, kind, append(options, apptest.Receivers(receiver))...), receiver}
}

func onEachRelayWorld(t *testing.T, test func(*testing.T, relayWorld)) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, newRelayWorld(t, kind))
		})
	}
}

func (w relayWorld) relay(ownerAPI, path string, settings ...apptest.JSON) apptest.Webhook {
	w.T.Helper()
	hook := w.Admin().AddRelay(ownerAPI, w.receiver.URL+path, settings...)
	w.Settle()
	return hook
}

func events(names ...string) apptest.JSON { return apptest.JSON{"events": names} }

// push is alice's push to a ref of a repository, with one commit that changes the paths.
func (w relayWorld) push(repoID int64, repo, ref string, paths ...string) forgetest.Request {
	const sha = "0943cbc8867fa8be54e2f06a7a8181c045daf1cc"
	org, _, _ := strings.Cut(repo, "/")
	fields := apptest.JSON{
		"ref": ref, "before": apptest.SHA("a"), "after": sha, "total_commits": 1, "total_commits_count": 1,
		"commits": []apptest.JSON{{"id": sha, "message": "A private remark, 100% & more", "modified": append([]string{"README.md"}, paths...), "timestamp": w.Tick()}},
	}
	if w.Kind == model.GitLab {
		return w.Request("", fields, apptest.JSON{
			"object_kind": "push", "user_id": 2, "user_username": "alice", "project_id": repoID, "project": apptest.JSON{"id": repoID, "path_with_namespace": repo},
		})
	}
	return w.Request("push", fields, apptest.JSON{
		"sender":     connectiontest.Account("alice"),
		"repository": apptest.JSON{"id": repoID, "full_name": repo, "private": true, "updated_at": w.ForgeTime, "owner": apptest.JSON{"id": len(org), "login": org}},
	})
}

func (w relayWorld) pushToMain() forgetest.Request { return w.push(1, "acme/api", "refs/heads/main") }

// at is what has been relayed to a path, without the pings.
func (w relayWorld) at(path string) []hooktest.Request {
	w.Settle()
	return slices.DeleteFunc(w.receiver.Requests(), func(got hooktest.Request) bool { return got.Path != path || got.Event == model.Ping })
}

func (w relayWorld) wantAt(path string, want ...forgetest.Request) {
	w.T.Helper()
	got, sent := model.Map(w.at(path), func(r hooktest.Request) string { return string(r.Body) }), model.Map(want, func(r forgetest.Request) string { return r.Payload })
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(sent))) {
		w.T.Errorf("%s got %d:\n%.2000q\nwant %d:\n%.2000q", path, len(got), got, len(sent), sent)
	}
}

var adapters = map[model.ForgeKind]forge.Adapter{model.GitHub: github.Adapter{}, model.Gitea: gitea.Adapter{}, model.GitLab: gitlab.Adapter{}}

// wantSigned checks the forge's own proof and that of Standard Webhooks, each without the other.
func (w relayWorld) wantSigned(got hooktest.Request, secret string) {
	w.T.Helper()
	w.Must(got.VerifyStandard(secret))
	header := got.Header.Clone()
	header.Del("Webhook-Signature")
	_, err := adapters[w.Kind].Verify(header, got.Body, secret)
	w.Must(err)
}

func TestARelayPassesOnTheForgesBytesUnderItsOwnSecret(t *testing.T) {
	onEachRelayWorld(t, func(t *testing.T, w relayWorld) {
		hook := w.relay(apiRepo, "/ci", events("Push"))
		w.wantSigned(w.receiver.Of(model.Ping)[0], hook.Secret)
		for i, isForm := range []bool{false, w.Kind != model.GitLab} {
			push := w.pushToMain()
			push.Payload, push.IsForm = " "+strings.ReplaceAll(push.Payload, `":`, "\" :\r\n\t")+"\n", isForm
			header, body := push.Signed()
			header.Set("Authorization", "Basic cHJveHk=")
			header.Set("Cookie", "proxy=1")
			w.Post(header, body).Want(http.StatusOK)

			got := w.at("/ci")[i]
			if !bytes.Equal(got.Body, body) {
				t.Errorf("got %q, want %q", got.Body, body)
			}
			w.wantSigned(got, hook.Secret)
			for name := range header {
				isProof := strings.Contains(name, "Signature") || slices.Contains([]string{"X-Gitlab-Token", "Authorization", "Cookie"}, name)
				if isPassed := got.Header.Get(name) == header.Get(name); isPassed == isProof {
					t.Errorf("%s came as %q and left as %q", name, header.Get(name), got.Header.Get(name))
				}
			}
			latest := hook.WantLatest("delivered", "Delivered")
			w.Admin().Get(hook.API()+"/deliveries/"+latest.ID).Want(200, `"event":"push"`, "acme/api main: push by alice").WantNot(hook.Secret)
		}
		w.Admin().Get(connectiontest.API+"/inbound").Want(200, "1 relay passes it on.")
	})
}

// Go's own server would hide the spelling, so this receiver reads the bytes.
func TestARelaySpellsHeadersAsTheForgeDoes(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	f := connectiontest.NewInbound(t, model.GitHub, apptest.Env("WEBHOOK_ALLOWED_HOSTS", listener.Addr().String()))
	f.Admin().AddRelay(apiRepo, "http://"+listener.Addr().String())
	conn, err := listener.Accept()
	f.Must(err)
	defer conn.Close()
	var lines []string
	for scanner := bufio.NewScanner(conn); scanner.Scan() && scanner.Text() != ""; {
		lines = append(lines, scanner.Text())
	}
	if !slices.Contains(lines, "X-GitHub-Event: ping") || slices.Contains(lines, "X-Github-Event: ping") {
		t.Errorf("got %q", lines)
	}
}

func TestARelayedBodyIsStoredOnceSealedAndOnlyIfWanted(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitHub)
	w.relay(apiRepo, "/stars", events("star"))
	w.Send(w.pushToMain())
	w.WantRows("relayed_payloads", 1) // the ping

	w.receiver.Answer(hooktest.Status(503))
	w.relay(apiRepo, "/a")
	w.relay(acmeOrg, "/b")
	w.Send(w.push(1, "acme/api", "refs/heads/other", "payroll/only-in-the-body.txt"))
	w.WantRows("relayed_payloads", 4)
	if tables := w.TablesHolding("only-in-the-body"); len(tables) > 0 {
		t.Errorf("the body is in the clear in %v", tables)
	}

	w.Restart()
	w.receiver.Answer(hooktest.Status(200))
	w.Advance(time.Minute)
	for _, path := range []string{"/a", "/b"} {
		if got := w.at(path); !bytes.Contains(got[len(got)-1].Body, []byte("only-in-the-body")) {
			t.Errorf("%s got %s", path, got[len(got)-1].Body)
		}
	}
	w.WantRows("webhook_deliveries WHERE status <> 'delivered'", 0)
	w.AdvanceDays(32)
	w.WantRows("relayed_parts", 0)
	w.WantRows("webhook_payloads", 0)
}

func TestARelayGetsWhatBelfryIgnoresOrCannotRead(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitHub)
	star, future := w.Event("star", "created", "bob", nil), w.Event("hologram", "projected", "bob", nil)
	odd := w.Event("pull_request", "opened", "bob", apptest.JSON{"pull_request": apptest.JSON{"title": 7}})
	w.Post(star.Signed()).Want(200, `"ignored"`)
	w.Post(odd.Signed()).Want(400)

	w.relay(apiRepo, "/ci", events("star", "hologram", "pull_request"))
	w.Post(star.Signed()).Want(200, `"relayed"`)
	w.Post(odd.Signed()).Want(200, `"relayed"`)
	w.Send(future, w.Event("fork", "", "bob", nil))
	w.Post(forgetest.Request{Kind: model.GitHub, Event: "star", Payload: "{not JSON"}.Signed()).Want(400)
	header, _ := star.Signed()
	w.Post(header, []byte(future.Payload)).Want(401)
	w.wantAt("/ci", star, odd, future)
	w.Admin().Get(connectiontest.API+"/inbound").Want(200, "Belfry could not read it: ")
}

func TestEachRelayGetsOnlyItsOwnersEvents(t *testing.T) {
	onEachRelayWorld(t, func(t *testing.T, w relayWorld) {
		w.Send(w.push(2, "acme/web", "refs/heads/main"))
		w.relay("/api/repos/acme@corp/web", "/known")
		w.relay("/api/repos/ACME@Corp/API", "/awaited")
		w.relay(acmeOrg, "/org")
		w.relay("/api/orgs/globex@corp", "/awaited-org")
		w.relay("/api/repos/globex@corp/api", "/awaited-both")
		w.relay(connectiontest.API, "/all")
		w.Admin().Post("/api/admin/connections", apptest.JSON{"name": "lab", "kind": w.Kind, "url": "https://lab.example.com", "secret": forgetest.Secret})
		w.relay("/api/repos/acme@lab/api", "/other-forge")
		w.Admin().AddWebhook(w.receiver.URL + "/local")

		api, web := w.pushToMain(), w.push(2, "acme/web", "refs/heads/main")
		globexWeb, globexAPI := w.push(3, "globex/web", "refs/heads/main"), w.push(4, "globex/api", "refs/heads/main")
		// The repository keeps its relay under a new name, and whatever takes the old name does not get it.
		renamed, namesake := w.push(1, "acme/core", "refs/heads/main"), w.push(9, "acme/api", "refs/heads/main")
		moved := w.push(2, "globex/site", "refs/heads/main")
		w.Send(api, web, globexWeb, globexAPI, renamed, namesake, moved)

		w.wantAt("/known", web, moved)
		w.wantAt("/awaited", api, renamed)
		w.wantAt("/org", api, web, renamed, namesake)
		w.wantAt("/awaited-org", globexWeb, globexAPI, moved)
		w.wantAt("/awaited-both", globexAPI)
		w.wantAt("/all", api, web, globexWeb, globexAPI, renamed, namesake, moved)
		w.wantAt("/other-forge")
		w.wantAt("/local")
		w.WantRows("webhooks WHERE awaited_slug <> ''", 1)
	})
}

func TestARelayCanBeMadeBeforeTheFirstEventByWhoeverWillAdministerIt(t *testing.T) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		receiver := hooktest.New(t)
		w.SetEnv("WEBHOOK_ALLOWED_HOSTS", receiver.Host)
		w.Restart()
		w.Acme.Join("bob")
		w.Connect("alice", "bob")
		const planned = "/api/repos/acme@corp/planned"
		relay := apptest.JSON{"url": receiver.URL, "content_type": "forge"}
		alice := w.As("alice")
		for _, owner := range []string{planned, apiRepo, acmeOrg, connectiontest.API} {
			w.As("bob").Try("POST", owner+"/hooks", relay).Want(404)
		}
		for _, owner := range []string{"/api/repos/globex@corp/api", "/api/orgs/globex@corp", "/api/orgs/@corp", connectiontest.API} {
			alice.Try("POST", owner+"/hooks", relay).Want(404)
		}
		w.Admin().Try("POST", "/api/repos/acme@nowhere/api/hooks", relay).Want(404)
		alice.Try("POST", planned+"/hooks", apptest.JSON{"url": receiver.URL}).Want(404)
		alice.Try("GET", planned+"/hooks", nil).Want(404)
		alice.Try("POST", "/api/repos/acme/api/hooks", relay).Want(422, "acme/api is not on one")

		hook := alice.AddRelay(planned, receiver.URL)
		for _, owner := range []string{planned, acmeOrg} {
			alice.Get(owner+"/hooks").Want(200, `"awaits":"acme@corp/planned"`)
		}
		alice.Try("PATCH", hook.API(), apptest.JSON{"content_type": "json"}).Want(422, "until Belfry has heard of acme/planned")

		// Belfry does not know who may read the new repository, so the event waits for a sync. The relay does not.
		w.Forge.Fail("/", forgetest.ServerError)
		w.ExpectErrors()
		w.Acme.Repo("planned", true).OpenIssue("alice", "First", "")
		if log := hook.Deliveries(); len(log) < 2 || log[0].Status != "delivered" || !strings.HasPrefix(string(log[0].Event), "issue") || w.Rows("deferred_changes") == 0 {
			t.Fatalf("the log is %+v", log)
		}
		w.Forge.Mend()
		w.Advance(20 * time.Minute)
		alice.Get(planned+"/hooks").Want(200, `"awaits":null`)
		alice.Get(acmeOrg+"/hooks").Want(200, `"items":[]`)
	})
}

// Each repository's first event hands its relay over, while the others are on their way.
func TestNothingIsLostWhileARepositoryFirstAppears(t *testing.T) {
	t.Parallel()
	const repos, each = 40, 8
	w := newRelayWorld(t, model.GitHub)
	for i := range int64(repos) {
		ownerAPI := fmt.Sprintf("/api/repos/acme@corp/r%d", i)
		w.relay(ownerAPI, "/before")
		var group sync.WaitGroup
		for range each {
			push := w.push(1+i, fmt.Sprint("acme/r", i), "refs/heads/main")
			group.Go(func() { w.Post(push.Signed()) })
		}
		group.Go(func() {
			w.Admin().Try("POST", ownerAPI+"/hooks", apptest.JSON{"url": w.receiver.URL + "/during", "content_type": "forge"})
		})
		group.Wait()
	}
	if got := len(w.at("/before")); got != repos*each {
		t.Errorf("%d of %d were relayed", got, repos*each)
	}
	w.WantRows("webhooks WHERE repo_id IS NOT NULL", 2*repos)
}

func TestARelayGoesWithItsConnection(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitHub)
	w.receiver.Answer(hooktest.Status(503))
	hooks := []apptest.Webhook{w.relay(connectiontest.API, "/all"), w.relay("/api/orgs/globex@corp", "/awaited"), w.relay(apiRepo, "/repo")}
	w.Admin().Try("POST", connectiontest.API+"/hooks", apptest.JSON{"url": w.receiver.URL}).Want(422, "must be forge")
	w.Admin().Delete(w.relay(connectiontest.API, "/deleted").API())
	w.Send(w.pushToMain())
	w.Settle()
	w.Admin().Delete(connectiontest.API)
	before := len(w.receiver.Requests())
	w.Advance(time.Hour)
	for _, hook := range hooks {
		w.Admin().Try("GET", hook.API(), nil).Want(404)
	}
	if after := len(w.receiver.Requests()); after != before {
		t.Errorf("%d requests after the deletion", after-before)
	}
	w.WantRows("webhooks", 0)
	w.WantRows("relayed_payloads", 0)
}

func TestAlertsAndConfidentialEventsGoOnlyToARelayThatNamesThem(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitHub)
	w.relay(apiRepo, "/all")
	w.relay(apiRepo, "/named", events("*", "secret_scanning_alert"))
	secret, other, star := w.Event("secret_scanning_alert", "created", "", apptest.JSON{"alert": apptest.JSON{"number": 1}}),
		w.Event("dependabot_alert", "created", "", apptest.JSON{"alert": apptest.JSON{"number": 2}}), w.Event("star", "created", "bob", nil)
	w.Send(secret, other, star)
	w.wantAt("/all", star)
	w.wantAt("/named", secret, star)

	w = newRelayWorld(t, model.GitLab)
	w.relay(apiRepo, "/all")
	w.relay(apiRepo, "/ordinary", events("issue", "note"))
	w.relay(apiRepo, "/named", events("confidential_issue", "confidential_note"))
	about := func(kind string, attributes, issue apptest.JSON) forgetest.Request {
		return w.Request("", apptest.JSON{"object_kind": kind, "project": apptest.JSON{"id": 1, "path_with_namespace": "acme/api"}, "object_attributes": attributes, "issue": issue})
	}
	open, hidden := apptest.JSON{"iid": 1}, apptest.JSON{"iid": 2, "confidential": true}
	ordinary := []forgetest.Request{about("issue", open, nil), about("note", apptest.JSON{"id": 1}, open)}
	confidential := []forgetest.Request{about("issue", hidden, nil), about("note", apptest.JSON{"id": 2}, hidden), about("note", apptest.JSON{"id": 3, "internal": true}, open)}
	w.Send(slices.Concat(ordinary, confidential)...)
	w.wantAt("/all", ordinary...)
	w.wantAt("/ordinary", ordinary...)
	w.wantAt("/named", confidential...)
}

func TestAnEventWithOnlyItsProjectsIDIsRelayedAsThatProjects(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitLab)
	w.Send(w.pushToMain(), w.push(2, "acme/web", "refs/heads/main"))
	alerts := events("vulnerability")
	w.relay(apiRepo, "/repo", alerts)
	w.relay(acmeOrg, "/org", alerts)
	w.relay(acmeOrg, "/filtered", alerts, apptest.JSON{"filter": "repo:web"})
	found := func(project int) forgetest.Request {
		return w.Request("", apptest.JSON{"object_kind": "vulnerability", "object_attributes": apptest.JSON{"project_id": project, "title": "Weak cipher"}})
	}
	w.Send(found(1), found(2))
	w.wantAt("/repo", found(1))
	w.wantAt("/org", found(1), found(2))
	w.wantAt("/filtered", found(2))
}

func TestAForgesRepeatIsRelayedOnce(t *testing.T) {
	onEachRelayWorld(t, func(t *testing.T, w relayWorld) {
		w.relay(apiRepo, "/first")
		push := w.pushToMain()
		header, body := push.Signed()
		w.Post(header, body).Want(200)
		w.Post(header, body).Want(200, "repeated")
		// By now the connection's own log has forgotten it.
		for range 200 {
			w.Send(w.push(2, "acme/web", "refs/tags/v1"))
		}
		w.relay(apiRepo, "/later")
		w.Post(header, body).Want(200)
		w.Post(header, body).Want(200)
		w.wantAt("/first", push)
		w.wantAt("/later", push)
		w.WantRows("relayed_payloads WHERE fingerprint IS NOT NULL", 1)

		w.Send(push)
		w.wantAt("/first", push, push)
	})
}

func TestARelaysFilterAppliesWhereTheEventHasWhatItAsksAbout(t *testing.T) {
	onEachRelayWorld(t, func(t *testing.T, w relayWorld) {
		for path, text := range map[string]string{
			"/repo": "repo:api", "/base": "base:main", "/not-base": "-base:main", "/path": "path:billing/**",
			"/actor": "-actor:alice", "/bot": "-is:bot org:acme", "/thread": "is:pr label:deploy",
		} {
			w.relay(acmeOrg, path, apptest.JSON{"filter": text})
		}
		main, branch := w.push(1, "acme/api", "refs/heads/main", "billing/tax.go"), w.push(1, "acme/api", "refs/heads/try")
		tag := w.push(2, "acme/web", "refs/tags/v1", "billing/vat.go")
		w.Send(main, branch, tag)
		w.wantAt("/repo", main, branch)
		w.wantAt("/base", main, tag)
		w.wantAt("/not-base", branch, tag)
		w.wantAt("/path", main, tag)
		w.wantAt("/actor")
		w.wantAt("/bot", main, branch, tag)
		w.wantAt("/thread", main, branch, tag)
		for _, text := range []string{"event:pr:opened", "team:api", "is:failing", "reason:author"} {
			w.Admin().Try("POST", acmeOrg+"/hooks", apptest.JSON{"url": w.receiver.URL, "content_type": "forge", "filter": text}).Want(422, "filter")
		}
	})
}

func TestARelaysFilterReadsAPullRequest(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitHub)
	w.relay(apiRepo, "/ci", apptest.JSON{"filter": "base:main label:deploy -is:draft path:billing"})
	deploy := []apptest.JSON{{"name": "Deploy"}}
	wanted := w.Pull("labeled", "bob", apptest.JSON{"base": apptest.JSON{"ref": "main"}, "labels": deploy})
	w.Send(wanted, w.Pull("converted_to_draft", "bob", apptest.JSON{"draft": true}),
		w.Pull("unlabeled", "bob", apptest.JSON{"draft": false, "labels": []apptest.JSON{}}),
		w.Pull("edited", "bob", apptest.JSON{"base": apptest.JSON{"ref": "next"}, "labels": deploy}))
	w.wantAt("/ci", wanted)
}

func TestARelayIsRedeliveredAndRecoveredUnderTheCurrentSecret(t *testing.T) {
	onEachRelayWorld(t, func(t *testing.T, w relayWorld) {
		hook := w.relay(apiRepo, "/ci")
		w.receiver.Answer(hooktest.Status(http.StatusGone))
		first, missed := w.pushToMain(), w.pushToMain()
		w.Send(first)
		hook.WantState("disabled")
		w.Send(missed)
		hook.WantLatest("failed", "Missed while the webhook was switched off")

		w.receiver.Answer(hooktest.Status(200))
		w.Admin().Patch(hook.API(), apptest.JSON{"active": true, "secret": "a new secret"})
		w.Admin().Post(hook.API()+"/recover", apptest.JSON{"since": "1h"}).Want(200, `"recovered":2`)
		latest := hook.WantLatest("delivered", "Delivered")
		w.Admin().Post(hook.API()+"/deliveries/"+latest.ID+"/redeliver", nil)
		w.wantAt("/ci", first, first, missed, missed)
		for _, got := range w.at("/ci")[1:] {
			w.wantSigned(got, "a new secret")
		}
	})
}

func TestAWebhookThatBecomesARelayOrCeasesToBeOneNeverSendsTheOtherKind(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitHub)
	w.receiver.Answer(hooktest.Status(503))
	hook := w.relay(apiRepo, "/ci", events("pull_request"))
	w.Send(w.Pull("opened", "alice"))
	relayed := hook.Deliveries()[0]
	w.Admin().Try("PATCH", hook.API(), apptest.JSON{"content_type": "slack"}).Want(422, "events", "pull_request")

	w.receiver.Answer(hooktest.Status(200))
	w.Admin().Patch(hook.API(), apptest.JSON{"content_type": "slack", "events": []string{"pr:closed"}})
	hook.WantLatest("failed", "Your server broke: 503 Service Unavailable. Dropped as out of date")
	w.Admin().Try("POST", hook.API()+"/deliveries/"+relayed.ID+"/redeliver", nil).Want(422, "before the webhook's format became slack")
	w.Admin().Post(hook.API()+"/recover", apptest.JSON{"since": "1h"}).Want(200, `"recovered":0`)
	w.Send(w.Pull("closed", "alice", apptest.JSON{"state": "closed"}))
	envelope := hook.WantLatest("delivered", "Delivered")

	w.Admin().Try("PATCH", hook.API(), apptest.JSON{"content_type": "forge"}).Want(422, "events", "pr:closed")
	w.Admin().Patch(hook.API(), apptest.JSON{"content_type": "forge", "events": []string{"*"}})
	w.Admin().Try("POST", hook.API()+"/deliveries/"+envelope.ID+"/redeliver", nil).Want(422)
	w.Send(w.pushToMain())
	if got := model.Map(w.at("/ci"), func(r hooktest.Request) model.EventKind { return r.Event }); !slices.Equal(got, []model.EventKind{"pull_request", "pr:closed", "push"}) {
		t.Errorf("got %v", got)
	}
}

func TestLargeBodiesAreRelayedWholeAndInTurn(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitHub)
	hooks := map[string]apptest.Webhook{"/a": w.relay(apiRepo, "/a"), "/b": w.relay(apiRepo, "/b")}
	release := make(chan struct{})
	w.receiver.Answer(hooktest.Hang(release))
	w.receiver.AnswerAt("/small", hooktest.Status(200))
	w.relay(apiRepo, "/small", events("star"))
	large := w.Event("gollum", "", "bob", apptest.JSON{"filler": strings.Repeat("0123456789abcdefg", 1<<20)})
	w.Send(large)
	w.receiver.Wait("gollum", 1)

	w.Send(w.Event("star", "created", "bob", nil))
	for w.Rows("webhook_deliveries WHERE event = 'star' AND status = 'delivered'") == 0 {
		time.Sleep(time.Millisecond)
	}
	if got := w.receiver.Of("gollum"); len(got) != 1 {
		t.Errorf("%d bodies of 17 MB are in memory at once", len(got))
	}
	close(release)
	for _, got := range w.WantWebhooks(w.receiver, "gollum", 2) {
		if w.wantSigned(got, hooks[got.Path].Secret); string(got.Body) != large.Payload {
			t.Errorf("%s got %d bytes", got.Path, len(got.Body))
		}
	}
}

func TestAWebhookIsRelayedEvenIfBelfryFailsToStoreWhatItMeans(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitHub)
	w.relay(apiRepo, "/ci")
	w.ExpectErrors()
	_, err := w.SQL().Exec("CREATE TRIGGER fault BEFORE INSERT ON threads BEGIN SELECT raise(ABORT, 'a fault'); END")
	w.Must(err)
	opened := w.Pull("opened", "alice")
	header, body := opened.Signed()
	w.Post(header, body).Want(500)
	w.wantAt("/ci", opened)

	_, err = w.SQL().Exec("DROP TRIGGER fault")
	w.Must(err)
	w.Post(header, body).Want(200)
	w.WantEvents(model.PullOpened)
	w.wantAt("/ci", opened)
}

func TestAGitLabRelaysSecretGoesOnlyWhereItWasGivenFor(t *testing.T) {
	t.Parallel()
	elsewhere := hooktest.New(t)
	w := newRelayWorld(t, model.GitLab)
	w.SetEnv("WEBHOOK_ALLOWED_HOSTS", w.receiver.Host+","+elsewhere.Host)
	w.Restart()
	w.Send(w.pushToMain())
	hook := w.relay(apiRepo, "/ci")
	change := func(fields apptest.JSON) apptest.Response { return w.Admin().Try("PATCH", hook.API(), fields) }
	change(apptest.JSON{"url": w.receiver.URL + "/moved"}).Want(200)
	change(apptest.JSON{"url": elsewhere.URL}).Want(422, "secret")
	change(apptest.JSON{"url": elsewhere.URL, "content_type": "json"}).Want(200)
	change(apptest.JSON{"content_type": "forge"}).Want(422, "secret")
	change(apptest.JSON{"content_type": "forge", "secret": "read from a file\n"}).Want(422, "line break")
	change(apptest.JSON{"content_type": "forge", "secret": "given again"}).Want(200)
	w.Admin().Try("POST", apiRepo+"/hooks", apptest.JSON{"url": w.receiver.URL, "content_type": "forge", "secret": "read from a file\n"}).Want(422, "line break")
}

func TestALongBacklogOfTheOtherKindIsDroppedInFewWrites(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitHub)
	hook := w.relay(apiRepo, "/ci", apptest.JSON{"ordered": true})
	w.receiver.Answer(hooktest.Status(503))
	w.Send(w.pushToMain())
	w.Settle()
	_, err := w.SQL().Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)
		INSERT INTO webhook_deliveries (webhook_id, payload_id, event, status, is_redelivery, due_at, created_at)
		SELECT webhook_id, payload_id, event, status, 0, created_at, created_at FROM n, webhook_deliveries WHERE status = 'pending';
		CREATE TABLE jobs_made (id INTEGER);
		CREATE TRIGGER count_jobs AFTER INSERT ON goqite BEGIN INSERT INTO jobs_made VALUES (1); END`)
	w.Must(err)
	w.Admin().Patch(hook.API(), apptest.JSON{"content_type": "json"})
	w.Settle()
	w.WantRows("webhook_deliveries WHERE status = 'pending'", 0)
	if jobs := w.Rows("jobs_made"); jobs > 50 {
		t.Errorf("it took %d jobs", jobs)
	}
}
