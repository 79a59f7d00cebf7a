package local_test

import (
	"fmt"
	"testing"

	"belfry/app/apptest"
	"belfry/app/model"
)

func TestADeletedCommentLeavesNoLineAndNoHeldMail(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").SetSchedule("mon-fri 12:00-18:00 UTC")
	issue := app.As("alice").OpenIssue("Crash").Assign("carol")
	app.As("carol").Triage("read", apptest.JSON{"all": true})
	comment := issue.AddComment("The password is hunter2, @bob")
	app.WantInbox("bob", "alice mentioned you in #1: Crash")

	app.As("alice").Delete(comment).Want(204)
	app.WantInbox("bob")
	if line := app.WantLine("carol", "alice assigned you #1: Crash", "assigned", 1); line.Unread || app.Inbox("bob").Unread != 0 {
		t.Errorf("carol's line is %+v, and bob's badge is %d", line, app.Inbox("bob").Unread)
	}
	app.AdvanceTo("12:00")
	app.WantMails("bob", 0)
	app.WantSkipped("bob", model.CommentCreated, "The comment was deleted")
	app.SignIn("carol").Get(issue.URL).WantNot("hunter2")
	app.As("alice").Try("DELETE", comment, nil).Want(404, "comment not found")
}

func TestAMentionThatIsDeletedAndWrittenAgainIsToldAgain(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Crash")
	first := issue.AddComment("@bob, a typo")
	app.As("alice").Delete(first)
	issue.Comment("@bob, corrected")
	app.As("alice").Try("DELETE", first, nil).Want(404)
	app.WantLine("bob", "alice mentioned you in #1: Crash", "mentioned", 1)
}

func TestACommentIsDeletedByItsAuthorOrAWriterOfItsRepository(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, dave := app.As("alice"), app.AddUser("dave")
	alice.Put(alice.RepoAPI()+"/collaborators/dave", apptest.JSON{"permission": "read"})
	issue := dave.OpenIssue("Crash")

	dave.Try("DELETE", issue.As("bob").AddComment("Not yours."), nil).Want(404, "write permission")
	dave.Delete(issue.AddComment("Mine."))
	app.As("carol").Delete(issue.AddComment("Spam."))

	dave.Post("/api/orgs", apptest.JSON{"login": "daves"})
	dave.Post("/api/orgs/daves/repos", apptest.JSON{"name": "own"})
	id := alice.Post(issue.IssueAPI()+"/comments", apptest.JSON{"body": "Stays."}).ID()
	dave.Try("DELETE", fmt.Sprint("/api/repos/daves/own/comments/", id), nil).Want(404, "comment not found")
	app.WantRows("comments", 2)
}
