package web_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
	"belfry/views"
)

func TestWithAnOwnTokenThePaneHasTheWholeThread(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w personaltest.World) {
		bob := w.Join("bob")
		pull := w.Repo.OpenPull("alice", "Add rate limits", "<!-- template -->\nThe **description**.").
			SetFiles(model.ChangedFile{Path: "api/limit.go", Change: model.FileModified, Additions: 41, Deletions: 7}).
			Label("alice", "security").Comment("carol", "Read already.").Ask("alice", "bob")
		pull.Head().Run("ci", "lint").Fail("lint")
		bob.Poll()
		path := panePath(bob.Line("Add rate limits").ThreadID)
		bob.Get(path)
		pull.Comment("alice", "Ship by 3pm, @bob?\n\n```\nonly in the whole text\n```\n![graph](https://tracker.example/a.png)<img src=x onerror=alert(1)>").
			CommentOnLine("carol", model.LinePlace{Path: "api/limit.go", Line: 12}, "Off by one.")
		bob.Poll()

		first := bob.Get(path+"?part=pane").Want(http.StatusOK, "data-text-later", "Ship by 3pm, @bob?").WantNot("only in the whole text")
		whole := bob.Get(apptest.Attribute(t, first.Body, "data-url") + "&part=text")

		wantInOrder(t, whole, "security", "Reviews", "bob", "Asked", "Checks", "1 check failed", "Files", "limit.go", "+41", "−7",
			foldBegins, "<strong>description</strong>", "Read already.", foldEnds, unreadBegin, "names-reader", "only in the whole text", "api/limit.go:12", "Off by one.")
		whole.WantNot("<img", "onerror", "template")
		bob.WantUnreadHere("Add rate limits")
		bob.Post(apptest.Attribute(t, first.Body, "data-read"), nil)
		bob.WantUnreadThere()
	})
}

func TestAPaneWhoseForgeIsDownShowsWhatIsKept(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w personaltest.World) {
		bob := w.Join("bob")
		w.Mention("Too slow", "bob")
		bob.Poll()
		path := panePath(bob.Line("Too slow").ThreadID)
		w.Forge.Fail("", http.StatusServiceUnavailable)

		bob.Get(path).Want(http.StatusOK, "What do you think, @bob", "This is only what Belfry has kept. Corp answered with an error", "Try again")
		bob.TryForm(path+"/reply", "body", "My answer").Want(http.StatusBadGateway, "Nothing was posted", "My answer</textarea>")
	})
}

func TestWithoutAnOwnTokenThePaneHasExcerptsAndAsksTheForgeNothing(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(t *testing.T, s *connectiontest.Story) {
		var issue *forgetest.Thread
		s.Happen(func() {
			issue = s.Repo.OpenIssue("alice", "Too slow", "The description.").Comment("alice", "Ship by 3pm, @bob?\n\n```\nonly in the whole text\n```")
		})
		bob, path := s.SignIn("bob"), panePath(s.Inbox("bob").Items[0].ThreadID)
		requests := s.Forge.Calls("")

		page := bob.Get(path).WantNot("only in the whole text", "<textarea", "data-text-later")
		wantInOrder(t, page, "The description.", unreadBegin, "Ship by 3pm, @bob?", "Add your own token")
		bob.TryForm(path+"/reply", "body", "Yes").Want(http.StatusUnprocessableEntity, "token")

		if made := s.Forge.Calls("") - requests; made > 0 || len(issue.Posts()) != 1 {
			t.Errorf("the forge got %d requests, and has %+v", made, issue.Posts())
		}
	})
}

func TestAReviewFromThePaneIsPinnedToTheHeadThatItShowed(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w personaltest.World) {
		bob := w.Join("bob")
		pull := w.Ask("Add rate limits", "bob")
		bob.Poll()
		path := panePath(bob.Line("Add rate limits").ThreadID)
		approve := func(head string) apptest.Response {
			return bob.TryForm(path+"/reply", "once", "one form", "event", "APPROVE", views.SeenHead, head)
		}
		shown := headOn(bob.Get(path))
		pull.Push("alice", "One more thing")

		refused := approve(shown).Want(http.StatusUnprocessableEntity, "has new commits")
		if posts := pull.PostsBy("bob"); len(posts) != 0 {
			t.Fatalf("the forge has %+v", posts)
		}

		w.Forge.SpoilNextReply(forgetest.DoneButCut)
		bob.Get(approve(headOn(refused)).Want(http.StatusSeeOther).Location()).Want(http.StatusOK, w.Say("You approved #1."), "Approved")
		w.Stop()
		w.Start()
		bob.Get(approve(headOn(refused)).Location()).Want(http.StatusOK, "was not sent again")
		if posts := pull.PostsBy("bob"); len(posts) != 1 || posts[0].Verdict != model.Approved || posts[0].SHA != headOn(refused) || posts[0].SHA == shown {
			t.Errorf("the forge has %+v", posts)
		}
	})
}

func TestAPushThatWasReviewedBeforeThePollIsNoNews(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w personaltest.World) {
		bob := w.Join("bob")
		pull := w.Ask("Add rate limits", "bob")
		bob.Poll()
		path := panePath(bob.Line("Add rate limits").ThreadID)
		bob.Get(path)
		w.Pass(10 * time.Minute)
		bob.Poll()

		pull.Push("alice", "One more thing")
		w.Advance(20 * time.Second)
		bob.TryForm(path+"/reply", "event", "APPROVE", views.SeenHead, headOn(bob.Get(path))).Want(http.StatusSeeOther)
		bob.Mark("done", "Add rate limits")
		bob.Poll()

		w.WantInbox("bob")
		bob.Poll()
		bob.WantUnreadThere()
	})
}

// headOn is the head that a pane's reply box pins a review to.
func headOn(pane apptest.Response) string {
	return pane.Find(`name="` + views.SeenHead + `" value="([^"]*)"`)
}
