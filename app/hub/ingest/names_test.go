package ingest_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/model"
)

func TestInboundEqualNameLinksNothingAndLinkingShowsOpenRequests(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.AddUser("dave")
		f.Repo["private"] = false
		f.Send(f.Ask("dave"), f.Comment("alice", "@dave, please."))
		f.Thread["number"] = 13
		f.Send(f.Ask("dave"), f.Pull("closed", "alice", apptest.JSON{"state": "closed"}))
		f.WantInbox("dave")
		f.Admin().Get("/api/admin/connections/corp/identities").Want(http.StatusOK, `{"id":9,"forge_login":"dave","login":null,"open_requests":1}`)

		f.Link(9, "", "dave")
		f.WantLine("dave", connectiontest.InboundRequest, "review_requested", 1)
		f.Advance(time.Hour)
		f.WantMails("dave", 0)

		f.Admin().Delete("/api/admin/connections/corp/identities/9")
		f.WantInbox("dave")
		f.Link(9, "", "dave")
		f.WantLine("dave", connectiontest.InboundRequest, "review_requested", 1)
	})
}

func TestInboundRenameKeepsWatchersAndIsNotUndoneByAnOlderPayload(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.GoPublicAndWatch("carol")
		older := f.Pull("edited", "alice")
		f.Repo["full_name"] = "umbrella/gateway"
		f.Send(f.Pull("opened", "alice"), older)

		f.WantInbox("carol", "alice opened pull request #12: Add rate limits")
		f.As("carol").Get("/api/repos").Want(http.StatusOK, "umbrella@corp/gateway").WantNot("acme@corp")
		f.WantRows("orgs WHERE connection_id", 1)
	})
}

func TestInboundRepositoryMadePrivateStaysSo(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.GoPublicAndWatch("carol")
		opened := f.Pull("opened", "alice")
		f.Send(opened)
		f.WantInbox("carol", "alice opened pull request #12: Add rate limits")

		f.Repo["private"] = true
		f.Send(f.Comment("bob", "Hush."), opened)
		f.WantInbox("carol")
	})
}

func TestGiteaPublicRepositoryOfALimitedOwnerIsPrivate(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.Gitea)
	f.Repo["private"], f.Repo["owner"] = false, apptest.JSON{"id": 5, "login": "acme", "visibility": "limited"}
	f.Send(f.Pull("opened", "alice", apptest.JSON{"body": "@carol"}))
	f.WantInbox("carol")
	f.WantRows("repos WHERE connection_id AND is_private", 1)
}

func TestInboundNameThatPassesOnTakesNothingWithIt(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.GoPublicAndWatch("carol")
		f.Repo["id"], f.Repo["owner"] = 2, apptest.JSON{"id": 6, "login": "acme"}
		f.Thread["assignees"] = []apptest.JSON{{"id": 1, "login": "bob"}}
		f.Send(f.Pull("opened", "alice", apptest.JSON{"body": "@bob"}))

		f.WantInbox("carol")
		f.WantInbox("bob")
		f.WantRows("repos WHERE slug = 'acme@corp/api' AND forge_id = 2", 1)
		f.WantRows("repos WHERE connection_id", 2)
	})
}

func TestInboundDeletionEmptiesTheBadgeForGood(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(t *testing.T, f *connectiontest.Inbound) {
		wantNothing := func() {
			t.Helper()
			if inbox := f.Inbox("bob"); inbox.Unread != 0 || len(inbox.Items) != 0 {
				t.Fatalf("bob has %+v", inbox)
			}
		}
		request := f.Ask("bob")
		f.Send(request, f.Pull("deleted", "alice"), request)
		wantNothing()

		f.Thread["number"] = 13
		request = f.Ask("bob")
		f.Send(request)
		f.WantInbox("bob", "alice asked you to review #13: Add rate limits")
		f.Send(f.Event("repository", "deleted", "alice", nil), request)
		wantNothing()
		f.WantRows("repos WHERE connection_id", 0)
	})
}

func TestInboundTitleLosesItsColourCodesWhole(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.Thread["title"] = "\x1b[1;31mAdd\x1b[0m rate limits"
		f.Send(f.Ask("bob"))
		f.WantLine("bob", connectiontest.InboundRequest, "review_requested", 1)
	})
}
