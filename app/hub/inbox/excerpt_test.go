package inbox_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/model"
	"belfry/db"
)

func TestTheOldestUnreadMentionStaysUnderALine(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Payments").Assign("bob")
	app.As("bob").Get(apptest.Notifications).Want(http.StatusOK, `"excerpt":null`)

	issue.Comment("Looking into it.")
	app.WantExcerpt("bob", "alice: Looking into it.")

	issue.Comment("> old news\n\n@bob prod is double-charging, can we ship by 3pm?").Comment("@bob?").As("carol").Comment("Same here.").Comment("```\nlog\n```")
	app.WantLine("bob", "carol commented on #1: Payments", "assigned", 6)
	excerpt := app.WantExcerpt("bob", "alice: @bob prod is double-charging, can we ship by 3pm?")
	path, anchor, _ := strings.Cut(excerpt.URL, "#")
	app.SignIn("carol").Get(path).Want(http.StatusOK, `id="`+anchor+`"`)

	app.As("bob").Triage("read", apptest.JSON{"all": true})
	app.WantExcerpt("bob", "carol: Same here.")
}

func TestABareRequestShowsTheDescriptionUntilMoreIsSaid(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").Open("pulls", apptest.JSON{"title": "Limits", "body": "Caps each token.", "head_sha": apptest.HeadSHA}).RequestReview("bob")
	if excerpt := app.WantExcerpt("bob", "alice: Caps each token."); excerpt.URL != pull.URL {
		t.Errorf("it leads to %s", excerpt.URL)
	}
	pull.Edit(apptest.JSON{"body": "Caps each address."}).Edit(apptest.JSON{"title": "Rate limits"})
	app.WantExcerpt("bob", "alice: Caps each address.")
	pull.Edit(apptest.JSON{"body": ""})
	app.WantExcerpt("bob", "")
	pull.Edit(apptest.JSON{"body": "Caps it all."})

	pull.As("carol").Review("APPROVE")
	app.WantExcerpt("alice", "") // She wrote the description herself.
	app.As("carol").Post(pull.PullAPI()+"/reviews", apptest.JSON{"event": "COMMENT", "body": "One nit."})
	app.WantExcerpt("alice", "carol: One nit.")
	app.WantExcerpt("bob", "carol: One nit.")
}

func TestDeletingALocalCommentErasesItsExcerpt(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Payments").Assign("bob").Comment("First.")
	var comment struct{ ID int64 }
	app.As("alice").Post(issue.IssueAPI()+"/comments", apptest.JSON{"body": "@bob the password is aardvark"}).Into(&comment)
	app.WantExcerpt("bob", "alice: @bob the password is aardvark")
	app.As("alice").Delete(fmt.Sprint("/api/repos/acme/api/issues/comments/", comment.ID))
	app.WantExcerpt("bob", "alice: First.")
	app.WantErased("aardvark")
}

func TestEachPersonIsShownTheirOwnMention(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for _, login := range []string{"dana", "erin"} {
		app.AddCollaborator(login)
	}
	for _, login := range []string{"bob", "carol", "dana"} {
		app.As("alice").Put("/api/orgs/acme/teams/ops/members/"+login, nil)
	}
	filler := strings.Repeat("Nothing to see in this one. ", 15)
	app.As("alice").OpenIssue("Launch").Assign("erin").
		Comment("@bob the schema. " + filler + "@acme/ops the rollout. " + filler + "@nobody the aardvark. " + filler + "@carol the docs. " + filler)

	for login, want := range map[string]string{"bob": "@bob the schema.", "carol": "…@carol the docs.", "dana": "…@acme/ops the rollout.", "erin": "@bob the schema."} {
		if got := app.Inbox(login).Items[0].Excerpt.Text; !strings.HasPrefix(got, want) {
			t.Errorf("%s is shown %q", login, got)
		}
	}
	app.WantRows("excerpts WHERE passages LIKE '%aardvark%'", 0)
}

func TestALineWithNewsShowsNothingNewerThanItsSentence(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Payments").Assign("bob").Comment("Looking into it.")
	bob, err := app.Hub.User(t.Context(), "bob")
	app.Must(err)
	opened, err := app.Hub.InboxNewest(t.Context(), bob)
	app.Must(err)
	issue.Comment("@bob it is yours.")

	lines, err := app.DB.LinesWithNews(t.Context(), db.InboxView{InboxFilter: model.InboxFilter{After: opened}, UserID: bob.ID}, []model.ThreadID{model.ThreadID(issue.ID)})
	if err != nil || len(lines) != 1 || lines[0].Excerpt.Text != "Looking into it." {
		t.Errorf("got %+v, %v", lines, err)
	}
}
