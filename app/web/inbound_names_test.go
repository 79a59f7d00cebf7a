package web_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/model"
)

func TestInboundEqualNameTiesNothingAndTyingShowsOpenRequests(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		f.AddUser("dave")
		f.repo["private"] = false
		f.send(f.ask("dave"), f.comment("alice", "@dave, please."))
		f.thread["number"] = 13
		f.send(f.ask("dave"), f.pull("closed", "alice", JSON{"state": "closed"}))
		f.WantInbox("dave")
		f.Admin().Get("/api/admin/connections/corp/identities").Want(http.StatusOK, `{"id":9,"forge_login":"dave","login":null,"open_requests":1}`)

		f.tie(9, "", "dave")
		f.WantLine("dave", inboundAsked, "review_requested", 1)
		f.Advance(time.Hour)
		f.WantMails("dave", 0)

		f.Admin().Delete("/api/admin/connections/corp/identities/9")
		f.WantInbox("dave")
		f.tie(9, "", "dave")
		f.WantLine("dave", inboundAsked, "review_requested", 1)
	})
}

func TestInboundRenameKeepsWatchersAndIsNotUndoneByAnOlderPayload(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		f.goPublicAndWatch("carol")
		older := f.pull("edited", "alice")
		f.repo["full_name"] = "umbrella/gateway"
		f.send(f.pull("opened", "alice"), older)

		f.WantInbox("carol", "alice opened pull request #12: Add rate limits")
		f.As("carol").Get("/api/repos").Want(http.StatusOK, "umbrella@corp/gateway").WantNot("acme@corp")
		f.wantRows("orgs WHERE connection_id", 1)
	})
}

func TestInboundRepositoryMadePrivateStaysSo(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		f.goPublicAndWatch("carol")
		opened := f.pull("opened", "alice")
		f.send(opened)
		f.WantInbox("carol", "alice opened pull request #12: Add rate limits")

		f.repo["private"] = true
		f.send(f.comment("bob", "Hush."), opened)
		f.WantInbox("carol")
	})
}

func TestGiteaPublicRepositoryOfALimitedOwnerIsPrivate(t *testing.T) {
	t.Parallel()
	f := inboundConnect(t, model.Gitea)
	f.repo["private"], f.repo["owner"] = false, JSON{"id": 5, "login": "acme", "visibility": "limited"}
	f.send(f.pull("opened", "alice", JSON{"body": "@carol"}))
	f.WantInbox("carol")
	f.wantRows("repos WHERE connection_id AND is_private", 1)
}

func TestInboundNameThatPassesOnTakesNothingWithIt(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		f.goPublicAndWatch("carol")
		f.repo["id"], f.repo["owner"] = 2, JSON{"id": 6, "login": "acme"}
		f.thread["assignees"] = []JSON{{"id": 1, "login": "bob"}}
		f.send(f.pull("opened", "alice", JSON{"body": "@bob"}))

		f.WantInbox("carol")
		f.WantInbox("bob")
		f.wantRows("repos WHERE slug = 'acme@corp/api' AND forge_id = 2", 1)
		f.wantRows("repos WHERE connection_id", 2)
	})
}

func TestInboundDeletionEmptiesTheBadgeForGood(t *testing.T) {
	onGitHubAndGitea(t, func(t *testing.T, f *inbound) {
		wantNothing := func() {
			t.Helper()
			if inbox := f.Inbox("bob"); inbox.Unread != 0 || len(inbox.Items) != 0 {
				t.Fatalf("bob has %+v", inbox)
			}
		}
		request := f.ask("bob")
		f.send(request, f.pull("deleted", "alice"), request)
		wantNothing()

		f.thread["number"] = 13
		request = f.ask("bob")
		f.send(request)
		f.WantInbox("bob", "alice asked you to review #13: Add rate limits")
		f.send(f.event("repository", "deleted", "alice", nil), request)
		wantNothing()
		f.wantRows("repos WHERE connection_id", 0)
	})
}
