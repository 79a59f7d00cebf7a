package conversation_test

import (
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

type sentJSON struct {
	ID       int64
	ThreadID model.ThreadID `json:"thread_id"`
	URL      string
}

func TestRepliesArePostedInThePersonsName(t *testing.T) {
	onEachForge(t, func(s scene) {
		var sent sentJSON
		s.comment("", "One\r\n\r\n"+longText("by 3pm")+" \r\n").Want(http.StatusCreated).Into(&sent)
		if sent.ID == 0 || sent.ThreadID != s.thread || !strings.HasPrefix(sent.URL, s.Forge.URL) || !strings.Contains(sent.URL, "#") {
			s.T.Errorf("the answer is %+v", sent)
		}
		s.review("", "comment", "A thought", "").Want(http.StatusCreated)
		s.review("", "REQUEST_CHANGES", "Add a test", " "+strings.ToUpper(s.pull.Head().SHA)).Want(http.StatusCreated)
		s.review("", "APPROVE", "", "").Want(http.StatusCreated, s.Forge.URL)
		s.wantPosts("One\n\n"+longText("by 3pm"), "A thought", "changes_requested", "Add a test", "approved")
		s.wantNoTrace("by 3pm")
	})
}

func TestAnIssueAndAMergeRequestOfOneNumberAreKeptApart(t *testing.T) {
	s := onForge(t, model.GitLab)
	issue := s.Mention("Crash", "bob")
	issue.Number = 1
	s.bob.Poll()
	s.pull.Number = 2 // The stand-in finds a thread by its number alone, so they take that by turns.
	s.bob.Post(connectiontest.RepoAPI+"/issues/1/comments", apptest.JSON{"body": "Same words"})
	s.wantPosts()
	s.pull.Number = 1
	s.comment("", "Same words").Want(http.StatusCreated)
	s.wantPosts("Same words")
	if posts := issue.PostsBy("bob"); len(posts) != 1 {
		t.Errorf("the issue has %+v", posts)
	}
}

func TestOnlyOnesOwnTokenIsEverUsed(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w personaltest.World) {
		w.Connect("alice", "bob", "carol")
		s := newScene(w)
		s.AddUser("zed")
		for _, path := range []string{comments, reviews, connectiontest.RepoAPI + "/issues/1/comments"} {
			body := apptest.JSON{"body": "Yes"}
			if path == reviews {
				body["event"] = "APPROVE"
			}
			s.SignIn("carol").Try(http.MethodPost, path, body).Want(http.StatusUnprocessableEntity, "no token of your own", "/settings/forges")
			s.Admin().Try(http.MethodPost, path, body).Want(http.StatusUnprocessableEntity, "no token of your own")
			s.As("bob").Try(http.MethodPost, path, body).Want(http.StatusUnprocessableEntity, "Sudo")
			s.SignIn("zed").Try(http.MethodPost, path, body).Want(http.StatusNotFound)
		}
		if posts := s.pull.Posts(); len(posts) != 0 {
			t.Errorf("the forge has %+v", posts)
		}
	})
}

func TestBadInputNeverReachesTheForge(t *testing.T) {
	s := onForge(t, model.GitHub)
	calls := s.bob.Account.Calls("")
	for words, answer := range map[string]apptest.Response{
		"body: is required":   s.comment("", " \r\n"),
		"the limit is 262144": s.comment("", strings.Repeat("a", model.MaxBody+1)),
		"body: is":            s.review("", "REQUEST_CHANGES", "", ""),
		"is required":         s.review("", "COMMENT", "", ""),
		"event: must be":      s.review("", "MERGE", "Yes", ""),
		"unknown field":       s.bob.Try(http.MethodPost, comments, apptest.JSON{"body": "Yes", "event": "APPROVE"}),
	} {
		answer.Want(http.StatusUnprocessableEntity, words)
	}
	_, err := s.reply("", model.Reply{Verdict: "merged"})
	s.wantRefusal(err, model.KindInvalid, "verdict")
	if s.bob.Account.Calls("") != calls {
		t.Errorf("the forge got %q", s.bob.Account.Requests()[calls:])
	}
}

func TestAReviewIsOfTheHeadThatWasShown(t *testing.T) {
	onEachForge(t, func(s scene) {
		shown := s.pull.Head().SHA
		s.Forge.BeforeEach = nil // Belfry does not hear of the push.
		s.pull.Push("alice", "Sneak something in")
		for _, head := range []string{shown, ""} {
			s.review("k", "APPROVE", "Fine", head).Want(http.StatusUnprocessableEntity, "head_sha: ", "has new commits", "Nothing was posted")
		}
		s.wantPosts()
		s.review("k", "APPROVE", "Fine", s.pull.Head().SHA).Want(http.StatusCreated)

		// The same words for another head are another review, however soon.
		s.pull.Dismiss("alice", "bob").Push("alice", "One more")
		s.review("", "APPROVE", "Fine", s.pull.Head().SHA).Want(http.StatusCreated)
		s.wantPosts("approved", "Fine", "approved", "Fine")

		s.pull.Merge("alice")
		s.review("", "REQUEST_CHANGES", "Wait", s.pull.Head().SHA).Want(http.StatusUnprocessableEntity, "is merged, so it is too late")
		s.comment("", "Thanks").Want(http.StatusCreated)
	})
}

func TestAPushDuringAReviewIsNotApproved(t *testing.T) {
	onEachForge(t, func(s scene) {
		shown := s.pull.Head().SHA
		s.Forge.BeforeEach = nil
		s.bob.Account.Before("POST ", func() { s.pull.Push("alice", "Sneak something in") })
		answer := s.review("", "APPROVE", "", shown)
		if posts := s.pull.PostsBy("bob"); s.Forge.Kind == model.GitLab {
			answer.Want(http.StatusUnprocessableEntity, "SHA does not match")
		} else if len(posts) != 1 || posts[0].SHA != shown {
			s.T.Errorf("the forge has %+v, and bob was shown %s", posts, shown)
		}
	})
}

func TestARefusalHasTheForgesReasonAndLeavesNothing(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w personaltest.World) {
		own := w.Repo.OpenPull("bob", title, "").Comment("alice", "Ready, @bob?")
		s := scene{World: w, pull: own, bob: w.Join("bob")}
		s.review("k", "APPROVE", "Looks good", own.Head().SHA).Want(http.StatusUnprocessableEntity, "corp refused: ", "your own", "Nothing was posted")
		s.wantPosts()
		s.WantRows("replies", 0)

		s.bob.Account.Fail("POST ", forgetest.Forbidden)
		s.comment("k", "Yes").Want(http.StatusUnprocessableEntity, "corp refused: ")
		s.bob.Account.Fail("POST ", forgetest.NotFound)
		s.comment("k", "Yes").Want(http.StatusUnprocessableEntity, "may lack a scope")
		s.Forge.Mend()
		s.comment("k", "Yes, now").Want(http.StatusCreated)
		s.wantPosts("Yes, now")
	})
}

func TestALocalPullRequestTakesTheSameRoutes(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull, bob := app.As("alice").OpenPull(title), app.As("bob")
	bob.Post(pull.PullAPI()+"/comments", apptest.JSON{"body": "Noted"}).Want(http.StatusCreated)
	app.WantInbox("alice", "bob commented on #1: "+title)
	bob.Try(http.MethodPost, pull.PullAPI()+"/reviews", apptest.JSON{"event": "APPROVE", "head_sha": apptest.SHA("f")}).Want(http.StatusUnprocessableEntity, "new commits")
	bob.Post(pull.PullAPI()+"/reviews", apptest.JSON{"event": "APPROVE", "head_sha": strings.ToUpper(apptest.HeadSHA)})
	app.WantInbox("alice", "bob approved #1: "+title)
}
