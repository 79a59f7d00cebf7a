package ingest_test

import (
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func TestInboundEventReachesAWebhookReceiver(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	f := connectiontest.NewInbound(t, model.GitHub, apptest.Receivers(receiver))
	f.Send(f.Event("ping", "", "alice", nil))
	f.Admin().Post("/api/orgs/acme@corp/hooks", apptest.JSON{"url": receiver.URL, "secret": "a sample secret", "events": []string{"*"}})
	f.Send(f.Ask("bob"))

	got := receiver.Wait(model.ReviewRequested, 1)[0]
	f.Must(got.Verify("a sample secret"))
	if message := got.Envelope(t).Message; message != "alice asked bob to review #12: Add rate limits" {
		t.Errorf("the receiver reads %q", message)
	}
}

func TestInboundAssignmentTellsOnlyTheNewAssignee(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		const assigned = "alice assigned you #12: Add rate limits"
		f.Send(f.Pull("edited", "alice", apptest.JSON{"assignees": connectiontest.Accounts("bob")})) // assigned before Belfry was connected
		f.ForgeTime = f.ForgeTime.Add(time.Hour)
		f.Advance(time.Hour)
		first := f.Assign("bob", "carol")
		f.Send(first, f.Pull("unassigned", "alice", apptest.JSON{"assignees": connectiontest.Accounts("bob")}), first)
		f.WantInbox("bob")
		f.WantLine("carol", assigned, "assigned", 1)

		f.Send(f.Assign("bob", "carol"))
		f.WantLine("carol", assigned, "assigned", 2)
	})
}

func TestInboundDraftIsAnnouncedOnceWhenReady(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.GoPublicAndWatch("carol")
		draft := f.Pull("opened", "alice", apptest.JSON{"draft": true})
		f.Send(draft, f.Ask("bob"))
		f.WantInbox("carol")
		f.WantInbox("bob", connectiontest.InboundRequest)

		ready := f.Pull(f.Pick("ready_for_review", "edited"), "alice", apptest.JSON{"draft": false})
		f.Send(ready, draft, ready)
		f.WantLine("carol", "alice opened pull request #12: Add rate limits", "watching", 1)
		f.WantRows("threads WHERE is_draft", 0)
	})
}

func TestInboundEditTellsOnlyTheNewlyMentioned(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.Repo["private"] = false
		edit := f.OnComment("edited", "alice", "@bob and @CAROL, the password is swordfish", apptest.JSON{"body": apptest.JSON{"from": "@bob"}})
		f.Send(edit, edit)

		f.WantInbox("bob")
		f.WantLine("carol", "alice mentioned you in #12: Add rate limits", "mentioned", 1)
		f.WantEvents()
		f.Send(f.Comment("bob", "swordfish"), f.Pull("opened", "alice", apptest.JSON{"body": "swordfish"}))
		f.WantRows("comments WHERE body <> ''", 0)
		f.WantRows("descriptions", 0)
	})
}

func TestInboundMentionGrantsNothing(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.Send(f.Pull("opened", "alice", apptest.JSON{"body": "cc @carol"}), f.Comment("bob", "@carol?"))
		f.WantInbox("carol")
		f.As("carol").Get("/api/repos").WantNot("acme@corp")
		f.WantInbox("alice", "bob commented on #12: Add rate limits")
	})
}

func TestInboundFailedCheckTellsTheAuthorOncePerHead(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		const failed = "ci/test failed on #12: Add rate limits"
		f.Send(f.Pull("opened", "alice"), f.Status("aaa", "ci/lint", "success"), f.Status("old", "ci/test", "failure"))
		f.WantInbox("alice")
		f.Send(f.Status("aaa", "ci/test", "failure"), f.Comment("alice", "Again."), f.Status("aaa", "ci/test", "error"))
		f.WantLine("alice", failed, "author", 1)

		push := f.Pull(f.Pick("synchronize", "synchronized"), "alice", apptest.JSON{"head": apptest.JSON{"sha": "bbb"}})
		f.Send(f.Status("bbb", "ci/test", "failure"), push)
		f.WantLine("alice", failed, "author", 2)
	})
}

func TestGitHubFailureInThreeEventsIsOneNotification(t *testing.T) {
	t.Parallel()
	for _, order := range [][]string{{"check_run", "check_suite", "workflow_run"}, {"workflow_run", "check_suite", "check_run"}} {
		f := connectiontest.NewInbound(t, model.GitHub)
		fail := func(event, name string) forgetest.Request {
			return f.Event(event, "completed", "alice", apptest.JSON{event: apptest.JSON{
				"id": 7, "check_suite_id": 7, "check_suite": apptest.JSON{"id": 7}, "name": name, "head_sha": "aaa", "conclusion": "failure",
			}})
		}
		f.Send(f.Pull("opened", "alice"))
		for _, event := range append(order, order...) {
			f.Send(fail(event, event))
		}
		f.WantLine("alice", order[0]+" failed on #12: Add rate limits", "author", 1)

		f.Send(fail("check_run", "lint"))
		f.WantLine("alice", "check_run and 1 more failed on #12: Add rate limits", "author", 2)
	}
}

func TestGitHubReviewWithLineCommentsIsOneEvent(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.Repo["private"] = false
	for id, body := range []string{"Typo.", "Why?", "Nil?", "Rename.", "@carol knows this."} {
		f.Send(f.Event("pull_request_review_comment", "created", "bob", apptest.JSON{"pull_request": f.Thread, "comment": apptest.JSON{"id": 100 + id, "body": body}}))
	}
	f.WantInbox("carol", "bob mentioned you in #12: Add rate limits")
	f.Send(f.Approve("bob"))

	f.WantEvents(model.ReviewSubmitted)
	f.WantLine("alice", "bob approved #12: Add rate limits", "author", 1)
	f.Advance(time.Hour)
	f.WantMails("alice", 1)
}

func TestGitHubReleaseIsAnnouncedOnlyWhenPublished(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.GoPublicAndWatch("carol")
	release := func(action string, draft bool) forgetest.Request {
		return f.Event("release", action, "alice", apptest.JSON{"release": apptest.JSON{"id": 8, "tag_name": "v1.2.0", "name": "Spring", "draft": draft}})
	}
	f.Send(release("created", true), release("created", false), release("released", false))
	f.WantInbox("carol")
	f.Send(release("published", false), release("published", false), release("edited", false))
	f.WantLine("carol", "alice published v1.2.0: Spring", "watching", 1)
}

func TestGiteaEditAnnouncesOnlyAReleaseThatIsNew(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.Gitea)
	f.GoPublicAndWatch("carol")
	edit := func(id int, tag string, created time.Time) forgetest.Request {
		return f.Event("release", "updated", "alice", apptest.JSON{"release": apptest.JSON{"id": id, "tag_name": tag, "name": "Spring", "created_at": created}})
	}
	old, published := edit(1, "v1", f.Now().Add(-time.Hour)), edit(2, "v2", f.Now().Add(time.Hour))
	f.Send(old, published, published)
	f.WantLine("carol", "alice published v2: Spring", "watching", 1)
}

func TestGiteaTeamRequestEndsForAllWhenOneMemberAnswers(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.Gitea)
	f.Thread["requested_reviewers_teams"], f.Thread["requested_reviewers"] = []apptest.JSON{{"id": 1}}, connectiontest.Accounts("dave")
	f.Send(f.Ask("bob"), f.Ask("carol"), f.Ask("dave"), f.Pull("edited", "alice"))
	f.WantRows("open_requests", 3)

	f.Thread["requested_reviewers_teams"], f.Thread["requested_reviewers"] = nil, connectiontest.Accounts("bob", "dave")
	f.Send(f.Approve("bob"))
	f.WantRows("open_requests", 1)
	f.WantRows("open_requests WHERE user_id IS NULL", 1) // dave, who was asked by name
}

func TestGitHubOddPayloadsAreHandled(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.Thread["closed_at"], f.Thread["milestone"] = "last Tuesday", apptest.JSON{"due_on": 7}
	f.Send(f.Event("pull_request", "review_requested", "alice", apptest.JSON{"pull_request": f.Thread, "requested_team": apptest.JSON{"id": 3, "slug": "api"}}))
	f.Send(f.Comment("dependabot[bot]", "Rebased."))
	f.WantInbox("alice", "dependabot[bot] commented on #12: Add rate limits")
	f.WantRows("people WHERE is_bot", 1)

	f.Send(f.Pull("closed", "", apptest.JSON{"state": "closed"}))
	f.WantInbox("alice", "Someone closed #12 without merging: Add rate limits")
	f.WantEvents(model.ReviewRequested, model.CommentCreated, model.PullClosed)
}

func TestInboundLinksAndTitlesAreMadeSafe(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(t *testing.T, f *connectiontest.Inbound) {
		f.Repo["html_url"], f.Thread["html_url"] = "data:text/html,x", " JavaScript:alert(1)//https://x"
		f.Thread["title"] = "a\r\n" + strings.Repeat("é", 2000)
		f.Send(f.Ask("bob"))

		line := f.WantInbox("bob", "alice asked you to review #12: a "+strings.Repeat("é", 1021)+"…")[0]
		if !strings.HasSuffix(line.URL, "/acme@corp/api/pull/12") {
			t.Errorf("the line leads to %s", line.URL)
		}
		f.SignIn("bob").Get("/notifications").WantNot("alert(1)", "data:text")
	})
}

func TestAForgesLongerTitleIsCut(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Repo.Grant(forgetest.Member, "bob")
	w.Connect("bob")
	w.Repo.OpenPull("alice", strings.Repeat("é", 1024), "").Ask("alice", "bob")
	w.Repo.OpenPull("alice", strings.Repeat("é", 1025), "").Ask("alice", "bob")
	w.Settle()
	w.WantInbox("bob", "alice asked you to review #2: "+strings.Repeat("é", 1023)+"…", "alice asked you to review #1: "+strings.Repeat("é", 1024))
}
