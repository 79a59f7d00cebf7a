package conversation_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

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

func TestOnGitLabAnIssuesAddressNeverReachesAMergeRequest(t *testing.T) {
	s := onForge(t, model.GitLab)
	s.AddUser("zed")
	try := func(who apptest.Client) string {
		return who.Try(http.MethodPost, connectiontest.RepoAPI+"/issues/1/comments", apptest.JSON{"body": "For the issue"}).Want(http.StatusNotFound).Body
	}
	missing := try(s.as(""))
	if stranger := try(s.SignIn("zed")); !strings.Contains(missing, "/pulls/1/comments") || strings.Contains(stranger, "pulls") {
		t.Errorf("bob is told %s, and zed %s", missing, stranger)
	}
	s.Repo.OpenIssue("alice", "Only carol's token shows this", "@carol").Number = 1
	s.pull.Number = 2 // The stand-in finds a thread by its number alone.
	s.Join("carol").Line("Only carol's token shows this")
	if hidden := try(s.as("")); hidden != missing {
		t.Errorf("a hidden issue gives %s, and a missing one %s", hidden, missing)
	}
	s.wantPosts()
}

func TestAMovedIssueIsAnsweredOnlyAtItsNewAddress(t *testing.T) {
	for _, kind := range []model.ForgeKind{model.GitHub, model.GitLab} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			w := personaltest.NewWorld(t, kind)
			web := w.Acme.Repo("web", false)
			web.Grant(forgetest.Member, "bob")
			w.Connect("alice", "bob")
			issue, bob := w.Mention("Crash", "bob"), w.Join("bob")
			old, body := connectiontest.RepoAPI+"/issues/1/comments", apptest.JSON{"body": "Same here"}
			var moved *forgetest.Thread
			hooks := w.Forge.Capture(func() { moved = issue.MoveTo("alice", web) })
			if answer := bob.Try(http.MethodPost, old, body); answer.Status != http.StatusUnprocessableEntity {
				t.Errorf("before Belfry knows of the move: %d %s", answer.Status, answer.Body)
			}
			byWebhook(scene{World: w}, nil, hooks)
			w.Pass(20 * time.Minute)
			address := "/api/repos/acme@corp/web/issues/1/comments"
			bob.Try(http.MethodPost, old, body).Want(http.StatusNotFound, address)
			bob.Post(address, body)
			if left, there := issue.PostsBy("bob"), moved.PostsBy("bob"); len(left) != 0 || len(there) != 1 {
				t.Errorf("the old place has %+v, and the new one %+v", left, there)
			}
		})
	}
}

func TestOnlyOnesOwnTokenIsEverUsed(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w personaltest.World) {
		w.Connect("alice", "bob", "carol")
		s := newScene(w)
		s.AddUser("zed")
		paths := []string{comments, reviews}
		if s.Forge.Kind != model.GitLab {
			paths = append(paths, connectiontest.RepoAPI+"/issues/1/comments")
		}
		for _, path := range paths {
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

func TestAHeadMayBeAsShortAsPagesShowIt(t *testing.T) {
	onEachForge(t, func(s scene) {
		head := s.pull.Head().SHA
		s.review("", "APPROVE", "Fine", head[:6]).Want(http.StatusUnprocessableEntity, "needs at least 7 digits")
		s.review("", "APPROVE", "Fine", "0ddba11").Want(http.StatusUnprocessableEntity, "is now at "+head[:7]+";")
		for _, given := range []string{head[:7], head[:10], head} {
			s.review("", "APPROVE", "Fine", given).Want(http.StatusCreated)
		}
		s.wantPosts("approved", "Fine")
		if got := s.pull.PostsBy("bob")[0].SHA; got != head {
			s.T.Errorf("the review is of %q, and the head is %s", got, head)
		}
	})
}

// seenNow is the SeenUntil of a pane that is drawn now.
func (s scene) seenNow() model.Time {
	c, err := s.read()
	s.Must(err)
	return c.Notes[len(c.Notes)-1].At
}

func TestAMentionThatWasNotShownStopsAReply(t *testing.T) {
	onEachForge(t, func(s scene) {
		s.pull.Comment("alice", "Ready, @bob")
		approval := model.Reply{Verdict: model.Approved, SeenUntil: s.seenNow()}
		s.pull.Comment("carol", "@alice thanks").Comment("bob", "Note to @bob")
		s.wantRepeat("", model.Reply{Body: "Looking", SeenUntil: approval.SeenUntil}, false)
		for text, whom := range map[string]string{"@Bob STOP": "you", "@acme/ops STOP": "@acme/ops"} {
			s.pull.Comment("carol", text)
			_, err := s.reply("k", approval)
			s.wantRefusal(err, model.KindInvalid, "carol mentioned "+whom+" while you were reading")
			approval.SeenUntil = s.seenNow()
		}
		s.wantPosts("Note to @bob", "Looking")
		s.wantRepeat("k", approval, false)
	})
}

func TestAMentionStopsNothingThatIsPostedAlready(t *testing.T) {
	s := onForge(t, model.GitLab)
	lost, half := model.Reply{Body: "Yes", SeenUntil: 1}, model.Reply{Verdict: model.Approved, Body: "Fine", SeenUntil: 1}
	s.loseAnswer(func() apptest.Response { return s.comment("", "Yes") })
	s.refuseNotes()
	_, err := s.reply("half", half)
	s.wantRefusal(err, model.KindInvalid, "Your approval was recorded")
	s.Forge.Mend()
	s.pull.Comment("carol", "@bob STOP")
	s.wantRepeat("lost", lost, true)
	s.wantRepeat("half", half, false)
	s.wantRepeat("half", half, true)
	s.wantPosts("Yes", "approved", "Fine")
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
	bob.Try(http.MethodPost, pull.PullAPI()+"/reviews", apptest.JSON{"event": "APPROVE", "head_sha": apptest.HeadSHA[:6]}).Want(http.StatusUnprocessableEntity, "at least 7 digits")
	bob.Post(pull.PullAPI()+"/reviews", apptest.JSON{"event": "APPROVE", "head_sha": strings.ToUpper(apptest.HeadSHA[:7])})
	app.WantInbox("alice", "bob approved #1: "+title)
}
