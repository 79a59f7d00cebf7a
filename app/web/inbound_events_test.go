package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func (f *inbound) goPublicAndWatch(login string) {
	f.repo["private"], f.repo["updated_at"] = false, f.now
	f.send(f.event("push", "", "alice", nil))
	f.As(login).Put("/api/repos/acme@corp/api/subscription", nil)
}

func TestInboundEventReachesAWebhookReceiver(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	f := inboundConnect(t, model.GitHub, apptest.Receivers(receiver))
	f.send(f.event("ping", "", "alice", nil))
	f.Admin().Post("/api/orgs/acme@corp/hooks", JSON{"url": receiver.URL, "secret": "a sample secret", "events": []string{"*"}})
	f.send(f.ask("bob"))

	got := receiver.Wait(model.ReviewRequested, 1)[0]
	f.Must(got.Verify("a sample secret"))
	if message := got.Envelope(t).Message; message != "alice asked bob to review #12: Add rate limits" {
		t.Errorf("the receiver reads %q", message)
	}
}

func TestInboundAssignmentTellsOnlyTheNewAssignee(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		const assigned = "alice assigned you #12: Add rate limits"
		f.send(f.pull("edited", "alice", JSON{"assignees": inboundAccounts("bob")})) // assigned before Belfry was connected
		f.now = f.now.Add(time.Hour)
		first := f.assign("bob", "carol")
		f.send(first, f.pull("unassigned", "alice", JSON{"assignees": inboundAccounts("bob")}), first)
		f.WantInbox("bob")
		f.WantLine("carol", assigned, "assigned", 1)

		f.send(f.assign("bob", "carol"))
		f.WantLine("carol", assigned, "assigned", 2)
	})
}

func TestInboundDraftIsAnnouncedOnceWhenReady(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		f.goPublicAndWatch("carol")
		draft := f.pull("opened", "alice", JSON{"draft": true})
		f.send(draft, f.ask("bob"))
		f.WantInbox("carol")
		f.WantInbox("bob", inboundAsked)

		ready := f.pull(f.pick("ready_for_review", "edited"), "alice", JSON{"draft": false})
		f.send(ready, draft, ready)
		f.WantLine("carol", "alice opened pull request #12: Add rate limits", "watching", 1)
		f.wantRows("threads WHERE is_draft", 0)
	})
}

func TestInboundEditTellsOnlyTheNewlyMentioned(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		f.repo["private"] = false
		edit := f.onComment("edited", "alice", "@bob and @CAROL, the password is swordfish", JSON{"body": JSON{"from": "@bob"}})
		f.send(edit, edit)

		f.WantInbox("bob")
		f.WantLine("carol", "alice mentioned you in #12: Add rate limits", "mentioned", 1)
		f.wantEvents()
		f.send(f.comment("bob", "swordfish"), f.pull("opened", "alice", JSON{"body": "swordfish"}))
		f.wantRows("comments WHERE body <> ''", 0)
		f.wantRows("descriptions", 0)
	})
}

func TestInboundMentionGrantsNothing(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		f.send(f.pull("opened", "alice", JSON{"body": "cc @carol"}), f.comment("bob", "@carol?"))
		f.WantInbox("carol")
		f.As("carol").Get("/api/repos").WantNot("acme@corp")
		f.WantInbox("alice", "bob commented on #12: Add rate limits")
	})
}

func TestInboundFailedCheckTellsTheAuthorOncePerHead(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		const failed = "ci/test failed on #12: Add rate limits"
		f.send(f.pull("opened", "alice"), f.status("aaa", "ci/lint", "success"), f.status("old", "ci/test", "failure"))
		f.WantInbox("alice")
		f.send(f.status("aaa", "ci/test", "failure"), f.comment("alice", "Again."), f.status("aaa", "ci/test", "error"))
		f.WantLine("alice", failed, "author", 1)

		push := f.pull(f.pick("synchronize", "synchronized"), "alice", JSON{"head": JSON{"sha": "bbb"}})
		f.send(f.status("bbb", "ci/test", "failure"), push)
		f.WantLine("alice", failed, "author", 2)
	})
}

func TestGitHubFailureInThreeEventsIsOneNotification(t *testing.T) {
	t.Parallel()
	for _, order := range [][]string{{"check_run", "check_suite", "workflow_run"}, {"workflow_run", "check_suite", "check_run"}} {
		f := inboundConnect(t, model.GitHub)
		fail := func(event, name string) forgetest.Request {
			return f.event(event, "completed", "alice", JSON{event: JSON{
				"id": 7, "check_suite_id": 7, "check_suite": JSON{"id": 7}, "name": name, "head_sha": "aaa", "conclusion": "failure",
			}})
		}
		f.send(f.pull("opened", "alice"))
		for _, event := range append(order, order...) {
			f.send(fail(event, event))
		}
		f.WantLine("alice", order[0]+" failed on #12: Add rate limits", "author", 1)

		f.send(fail("check_run", "lint"))
		f.WantLine("alice", "lint failed on #12: Add rate limits", "author", 2)
	}
}

func TestGitHubReviewWithLineCommentsIsOneEvent(t *testing.T) {
	t.Parallel()
	f := inboundConnect(t, model.GitHub)
	f.repo["private"] = false
	for id, body := range []string{"Typo.", "Why?", "Nil?", "Rename.", "@carol knows this."} {
		f.send(f.event("pull_request_review_comment", "created", "bob", JSON{"pull_request": f.thread, "comment": JSON{"id": 100 + id, "body": body}}))
	}
	f.WantInbox("carol", "bob mentioned you in #12: Add rate limits")
	f.send(f.approve("bob"))

	f.wantEvents(model.ReviewSubmitted)
	f.WantLine("alice", "bob approved #12: Add rate limits", "author", 1)
	f.Advance(time.Hour)
	f.WantMails("alice", 1)
}

func TestGitHubReleaseIsAnnouncedOnlyWhenPublished(t *testing.T) {
	t.Parallel()
	f := inboundConnect(t, model.GitHub)
	f.goPublicAndWatch("carol")
	release := func(action string, draft bool) forgetest.Request {
		return f.event("release", action, "alice", JSON{"release": JSON{"id": 8, "tag_name": "v1.2.0", "name": "Spring", "draft": draft}})
	}
	f.send(release("created", true), release("created", false), release("released", false))
	f.WantInbox("carol")
	f.send(release("published", false), release("published", false), release("edited", false))
	f.WantLine("carol", "alice published v1.2.0: Spring", "watching", 1)
}

func TestGiteaEditAnnouncesOnlyAReleaseThatIsNew(t *testing.T) {
	t.Parallel()
	f := inboundConnect(t, model.Gitea)
	f.goPublicAndWatch("carol")
	edit := func(id int, tag string, created time.Time) forgetest.Request {
		return f.event("release", "updated", "alice", JSON{"release": JSON{"id": id, "tag_name": tag, "name": "Spring", "created_at": created}})
	}
	old, published := edit(1, "v1", f.Now().Add(-time.Hour)), edit(2, "v2", f.Now().Add(time.Hour))
	f.send(old, published, published)
	f.WantLine("carol", "alice published v2: Spring", "watching", 1)
}

func TestGiteaTeamRequestEndsForAllWhenOneMemberAnswers(t *testing.T) {
	t.Parallel()
	f := inboundConnect(t, model.Gitea)
	f.thread["requested_reviewers_teams"], f.thread["requested_reviewers"] = []JSON{{"id": 1}}, inboundAccounts("dave")
	f.send(f.ask("bob"), f.ask("carol"), f.ask("dave"), f.pull("edited", "alice"))
	f.wantRows("open_requests", 3)

	f.thread["requested_reviewers_teams"], f.thread["requested_reviewers"] = nil, inboundAccounts("bob", "dave")
	f.send(f.approve("bob"))
	f.wantRows("open_requests", 1)
	f.wantRows("open_requests WHERE user_id IS NULL", 1) // dave, who was asked by name
}

func TestGitHubOddPayloadsAreHandled(t *testing.T) {
	t.Parallel()
	f := inboundConnect(t, model.GitHub)
	f.thread["closed_at"], f.thread["milestone"] = "last Tuesday", JSON{"due_on": 7}
	f.send(f.event("pull_request", "review_requested", "alice", JSON{"pull_request": f.thread, "requested_team": JSON{"id": 3, "slug": "api"}}))
	f.send(f.comment("dependabot[bot]", "Rebased."))
	f.WantInbox("alice", "dependabot[bot] commented on #12: Add rate limits")
	f.wantRows("people WHERE is_bot", 1)

	f.send(f.pull("closed", "", JSON{"state": "closed"}))
	f.WantInbox("alice", "Someone closed #12 without merging: Add rate limits")
	f.wantEvents(model.ReviewRequested, model.CommentCreated, model.PullClosed)
}

func TestInboundLinksAndTitlesAreMadeSafe(t *testing.T) {
	onGitHubAndGitea(t, func(t *testing.T, f *inbound) {
		f.repo["html_url"], f.thread["html_url"] = "data:text/html,x", " JavaScript:alert(1)//https://x"
		f.thread["title"] = "a\r\n" + strings.Repeat("é", 2000)
		f.send(f.ask("bob"))

		line := f.WantInbox("bob", "alice asked you to review #12: a "+strings.Repeat("é", 1021)+"…")[0]
		if !strings.HasSuffix(line.URL, "/acme@corp/api/pull/12") {
			t.Errorf("the line leads to %s", line.URL)
		}
		f.SignIn("bob").Get("/notifications").WantNot("alert(1)", "data:text")
	})
}

func TestInboundLargeBodiesInEveryEncoding(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		f.thread["body"] = strings.Repeat("a+b & é ", 150_000)
		form := f.ask("bob")
		form.IsForm = true
		header, body := f.ask("carol").Signed()
		header.Set("Content-Type", "application/json; charset=utf-8")

		f.send(form)
		f.post(header, body).Want(http.StatusOK)
		f.WantInbox("bob", inboundAsked)
		f.WantInbox("carol", inboundAsked)
	})
}

func TestInboundRefusalsStoreNothing(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		good := f.ask("bob")
		header, body := good.Signed()
		broken, unnamed := good, good
		broken.Payload, unnamed.Event = good.Payload[:40], ""

		f.post(header, append(body, ' ')).Want(http.StatusUnauthorized, "signature")
		f.post(nil, body).Want(http.StatusUnauthorized)
		f.post(broken.Signed()).Want(http.StatusBadRequest, "JSON")
		f.post(unnamed.Signed()).Want(http.StatusBadRequest, "header")
		f.post(f.request("pull_request", JSON{"action": "opened"}).Signed()).Want(http.StatusUnprocessableEntity, "repository")
		f.post(f.event("issues", "opened", "alice", nil).Signed()).Want(http.StatusUnprocessableEntity, "issue")
		f.post(header, make([]byte, model.MaxForgePayload+1)).Want(http.StatusRequestEntityTooLarge, "25 MB")
		f.Stranger().Try(http.MethodPost, "/hooks/nowhere", body).Want(http.StatusNotFound, "nowhere")

		f.wantRows("repos WHERE connection_id", 0)
		f.wantRows("inbound_log", 0)
		f.WantInbox("bob")
	})
}
