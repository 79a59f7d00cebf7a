package conversation_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

func (s scene) wantRepeat(key string, reply model.Reply, want bool) {
	s.T.Helper()
	if sent, err := s.reply(key, reply); err != nil || sent.IsRepeat != want {
		s.T.Fatalf("%+v under the key %q: want IsRepeat %v, got %+v and %v", reply, key, want, sent, err)
	}
}

// loseAnswer has the next write posted, and neither its answer nor the forge's history reach Belfry.
func (s scene) loseAnswer(send func() apptest.Response) {
	s.T.Helper()
	s.Forge.SpoilNextReply(forgetest.DoneButCut)
	s.bob.Account.Before("POST ", func() { s.bob.Account.Fail("GET ", forgetest.ServerError) })
	defer s.Forge.Mend()
	send().Want(http.StatusBadGateway, "may not have been posted")
}

func TestWithoutAKeyTheSameReplyIsARepeatForAMinute(t *testing.T) {
	onEachForge(t, func(s scene) {
		s.wantRepeat("", model.Reply{Body: "ping"}, false)
		s.Advance(59 * time.Second)
		s.wantRepeat("", model.Reply{Body: "ping\r\n"}, true)
		s.Advance(time.Second)
		s.wantRepeat("", model.Reply{Body: "ping"}, false)
		s.wantRepeat("a new key", model.Reply{Body: "ping"}, false)
		s.wantPosts("ping", "ping", "ping")
	})
}

func TestWithoutAKeyOnlyTheLatestReplyIsRepeated(t *testing.T) {
	onEachForge(t, func(s scene) {
		no := model.Reply{Verdict: model.ChangesRequested, Body: "no"}
		for _, reply := range []model.Reply{{Body: "ping"}, no, {Verdict: model.Approved}, no, {Body: "ping"}} {
			s.wantRepeat("", reply, false)
			s.wantRepeat("", reply, true)
		}
		s.wantPosts("ping", "changes_requested", "no", "approved", "changes_requested", "no", "ping")
	})
}

func TestACommentInDoubtIsFoundBehindALaterReply(t *testing.T) {
	onEachForge(t, func(s scene) {
		s.loseAnswer(func() apptest.Response { return s.comment("", "Yes") })
		s.wantRepeat("", model.Reply{Body: "And more"}, false)
		for range 2 {
			s.Advance(time.Second)
			s.wantRepeat("", model.Reply{Body: "Yes"}, true)
		}
		s.wantPosts("Yes", "And more")
	})
}

func TestAVerdictThatNoLongerStandsIsGivenAgain(t *testing.T) {
	approve := func(s scene, key string) apptest.Response { return s.review(key, "APPROVE", "", s.pull.Head().SHA) }
	for name, overtake := range map[string]func(scene){
		"the opposite verdict": func(s scene) { s.pull.RequestChanges("bob") },
		"a dismissal":          func(s scene) { s.pull.Dismiss("alice", "bob") },
	} {
		t.Run(name, func(t *testing.T) {
			onEachForge(t, func(s scene) {
				wantApprovals := func(key string, more int) {
					s.T.Helper()
					before := len(s.pull.Posts())
					approve(s, key).Want(http.StatusCreated)
					if got := s.pull.Posts()[before:]; len(got) != more {
						s.T.Fatalf("under the key %q: want %d more, got %+v", key, more, got)
					}
				}
				s.loseAnswer(func() apptest.Response { return approve(s, "lost") })
				overtake(s)
				s.bob.Account.Fail("GET ", forgetest.ServerError)
				approve(s, "new").Want(http.StatusBadGateway)
				s.Forge.Mend()
				wantApprovals("new", 1)
				overtake(s)
				wantApprovals("", 1)
				wantApprovals("", 0)
				overtake(s)
				wantApprovals("lost", 0)
				wantApprovals("new", 0)
			})
		})
	}
}

func TestOnGitLabHalfAReviewIsResumedOnlyWhileItsVerdictStands(t *testing.T) {
	for name, c := range map[string]struct {
		between model.Reply
		want    []string
	}{
		"a comment":            {model.Reply{Body: "wait"}, []string{"approved", "wait", "Fine"}},
		"the opposite verdict": {model.Reply{Verdict: model.ChangesRequested, Body: "wait"}, []string{"approved", "changes_requested", "wait", "approved", "Fine"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := onForge(t, model.GitLab)
			s.Forge.PassNextReply()
			s.Forge.SpoilNextReply(forgetest.UndoneWith500)
			s.review("first", "APPROVE", "Fine", "").Want(http.StatusBadGateway, "Your approval was recorded")
			s.wantRepeat("second", c.between, false)
			s.review("third", "APPROVE", "Fine", "").Want(http.StatusCreated)
			s.wantPosts(c.want...)
		})
	}
}

func TestAKeyGivesItsFirstResultForADay(t *testing.T) {
	onEachForge(t, func(s scene) {
		head := s.pull.Head().SHA
		first := s.review("k", "APPROVE", "Fine", head).Want(http.StatusCreated)
		s.wantRepeat("page", model.Reply{Body: "ping"}, false)
		s.pull.Push("alice", "More")
		s.Restart()
		s.Advance(23 * time.Hour)

		s.review("k", "APPROVE", "Fine", head).Want(http.StatusCreated, first.Body)
		s.review("k", "APPROVE", "Other words", head).Want(http.StatusUnprocessableEntity, "already used for a different request")
		s.as("k").Try(http.MethodPost, s.bob.RepoAPI()+"/issues", apptest.JSON{"title": "Local"}).Want(http.StatusUnprocessableEntity, "already used")
		s.as("local").OpenIssue("Local")
		s.comment("local", "Yes").Want(http.StatusUnprocessableEntity, "already used")
		s.wantRepeat("page", model.Reply{Body: "ping", HeadSHA: s.pull.Head().SHA}, true)
		s.wantRepeat("page", model.Reply{Body: "pong"}, false)
		s.Advance(3 * time.Hour)
		s.wantRepeat("page", model.Reply{Body: "ping"}, false)
		s.wantPosts("approved", "Fine", "ping", "pong", "ping")
	})
}

func TestManyAtOncePostOnce(t *testing.T) {
	onEachForge(t, func(s scene) {
		held, release := s.Forge.HoldNextReply()
		var waits []func() apptest.Response
		for i := range 20 {
			waits = append(waits, inBackground(func() apptest.Response { return s.review([]string{"k", ""}[i%2], "APPROVE", "Fine", "") }))
			<-held
		}
		release()
		first := waits[0]().Want(http.StatusCreated)
		for _, wait := range waits[1:] {
			wait().Want(http.StatusCreated, first.Body)
		}
		s.wantPosts("approved", "Fine")
	})
}

// awaitWaiter returns once a reply waits for its turn. Only its goroutine shows that, so no other test may run meanwhile.
func awaitWaiter(t *testing.T) {
	waiter, stacks := regexp.MustCompile(`\[select\]:\n.*turns\)\.take`), make([]byte, 1<<20)
	for end := time.Now().Add(time.Minute); !waiter.Match(stacks[:runtime.Stack(stacks, true)]); time.Sleep(time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("no reply waits")
		}
	}
}

func TestAReplyThatWaitsForItsTwinGetsThatResult(t *testing.T) {
	s := newScene(personaltest.NewWorld(t, model.Gitea))
	held, release := s.Forge.HoldNextReply()
	first := inBackground(func() apptest.Response { return s.comment("one tab", "Yes") })
	<-held
	second := inBackground(func() apptest.Response { return s.comment("another tab", "Yes") })
	awaitWaiter(t)
	release()
	answer := first().Want(http.StatusCreated)
	second().Want(http.StatusCreated, answer.Body)
	s.Advance(time.Hour)
	s.comment("another tab", "Yes").Want(http.StatusCreated, answer.Body)
	s.wantPosts("Yes")
}

func TestABrowserThatLeavesCancelsNoWrite(t *testing.T) {
	onEachForge(t, func(s scene) {
		ctx, leave := context.WithCancel(s.T.Context())
		s.bob.Account.Before("POST ", leave)
		_, err := s.Hub.Reply(ctx, model.Actor{User: s.user}, s.thread, model.Reply{Verdict: model.Approved, Body: "Fine"})
		s.Must(err)
		s.wantPosts("approved", "Fine")
		s.WantReviews("bob")
	})
}

func TestALostAnswerIsLookedForAtOnce(t *testing.T) {
	onEachForge(t, func(s scene) {
		for _, fault := range []forgetest.ReplyFault{forgetest.DoneButCut, forgetest.DoneBut502} {
			s.Forge.SpoilNextReply(fault)
			s.wantRepeat("", model.Reply{Body: "  ping\r\n\r\npong"}, false)
			s.Advance(time.Minute)
		}
		s.Forge.SpoilNextReply(forgetest.DoneButCut)
		s.review("", "REQUEST_CHANGES", "Add a test", "").Want(http.StatusCreated)
		s.Forge.SpoilNextReply(forgetest.DoneBut502)
		s.review("", "APPROVE", "", "").Want(http.StatusCreated)
		text := s.pull.PostsBy("bob")[0].Body
		s.wantPosts(text, text, "changes_requested", "Add a test", "approved")
		s.WantReviews("bob")
	})
}

func TestALostAnswerIsLookedForBeforeEachRetry(t *testing.T) {
	onEachForge(t, func(s scene) {
		s.loseAnswer(func() apptest.Response { return s.comment("first", "Yes") })
		s.bob.Account.Fail("GET ", forgetest.ServerError)
		s.comment("second", "Yes").Want(http.StatusBadGateway, "may not have been posted")
		s.comment("first", "No").Want(http.StatusUnprocessableEntity, "already used")
		s.Forge.Mend()
		s.Restart()
		s.Advance(time.Hour)
		s.wantRepeat("third", model.Reply{Body: "Yes"}, true)
		s.Advance(time.Hour)
		s.comment("first", "Yes").Want(http.StatusCreated)
		s.comment("second", "Yes").Want(http.StatusCreated)
		s.wantPosts("Yes")
	})
}

func TestALostApprovalIsNotGivenAgainOnANewHeadUnlessThatIsAskedFor(t *testing.T) {
	onEachForge(t, func(s scene) {
		s.loseAnswer(func() apptest.Response { return s.review("", "APPROVE", "", "") })
		s.pull.Push("alice", "More")
		s.bob.Poll()
		s.review("", "APPROVE", "", "").Want(http.StatusCreated)
		s.wantPosts("approved")

		s.loseAnswer(func() apptest.Response { return s.review("", "REQUEST_CHANGES", "No", s.pull.Head().SHA) })
		s.pull.Push("alice", "Still more")
		s.review("", "REQUEST_CHANGES", "No", s.pull.Head().SHA).Want(http.StatusCreated)
		if s.Forge.Kind == model.GitLab { // The first text was never sent.
			s.wantPosts("approved", "changes_requested", "changes_requested", "No")
		} else {
			s.wantPosts("approved", "changes_requested", "No", "changes_requested", "No")
		}
	})
}

func TestNeitherAnOlderCommentNorAnothersCountsAsPosted(t *testing.T) {
	onEachForge(t, func(s scene) {
		s.Forge.BeforeEach = nil // It is all in one second.
		s.pull.Comment("bob", "ping")
		s.Forge.SpoilNextReply(forgetest.UndoneWith500)
		s.comment("k", "ping").Want(http.StatusBadGateway, "corp answered with an error: 500", "Send it again")
		s.pull.Comment("carol", "ping")
		s.comment("k", "ping").Want(http.StatusCreated)
		s.wantPosts("ping", "ping")
	})
}

func TestAfterATimeoutTheForgeGetsTimeToFinish(t *testing.T) {
	onEachForge(t, func(s scene) {
		_, finish := s.Forge.HoldNextReply()
		s.bob.Account.Before("GET ", func() { s.Hub.SetPatience(time.Second) }) // for the write that follows this reading
		s.comment("k", "Yes").Want(http.StatusBadGateway, "no answer came in time", "Wait 30 seconds")
		s.Hub.SetPatience(time.Minute)
		s.Advance(20 * time.Second)
		s.comment("other", "Yes").Want(http.StatusBadGateway, "corp may still be working", "Wait 10 seconds")
		finish()
		s.comment("k", "Yes").Want(http.StatusCreated)
		s.wantPosts("Yes")
	})
}

// killDuring puts Belfry back to how its database stood while a reply was held.
func (s scene) killDuring(held <-chan struct{}, release func(), send func() apptest.Response) {
	s.T.Helper()
	wait, image := inBackground(send), filepath.Join(s.T.TempDir(), "killed.db")
	<-held
	_, err := s.SQL().Exec("VACUUM INTO ?", image)
	s.Must(err)
	release()
	wait()
	s.Stop()
	s.Must(os.Rename(image, s.Config.DB))
	s.Must(os.RemoveAll(s.Config.DB + "-wal"))
	s.Must(os.RemoveAll(s.Config.DB + "-shm"))
	s.Start()
}

func TestAKillInTheMiddleOfAWriteLosesAndDoublesNothing(t *testing.T) {
	onEachForge(t, func(s scene) {
		held, release := s.Forge.HoldNextAnswer()
		s.killDuring(held, release, func() apptest.Response { return s.comment("k", "Arrived") })
		s.comment("", "Arrived").Want(http.StatusCreated)

		held, release = s.bob.Account.Hang("POST ")
		s.Forge.SpoilNextReply(forgetest.UndoneWith500)
		s.killDuring(held, release, func() apptest.Response { return s.comment("l", "Lost") })
		s.comment("l", "Lost").Want(http.StatusBadGateway, "may still be working")
		s.Advance(30 * time.Second)
		s.comment("l", "Lost").Want(http.StatusCreated)
		s.wantPosts("Arrived", "Lost")
	})
}

func TestOnGitLabAReviewThatFailsHalfwayIsCompleted(t *testing.T) {
	for name, c := range map[string]struct {
		fail         func(scene)
		status       int
		words, retry string
	}{
		"an outage": {
			func(s scene) { s.Forge.PassNextReply(); s.Forge.SpoilNextReply(forgetest.UndoneWith500) },
			http.StatusBadGateway, "Your approval was recorded, but its text may not have been posted", "Fine",
		},
		"a refusal": {
			func(s scene) { s.refuseNotes() },
			http.StatusUnprocessableEntity, "Your approval was recorded, but its text was not posted", "Fine",
		},
		"a refusal, and other words": {
			func(s scene) { s.refuseNotes() },
			http.StatusUnprocessableEntity, "Sending it again posts only the text", "Good",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := onForge(t, model.GitLab)
			head := s.pull.Head().SHA
			c.fail(s)
			s.review("first", "APPROVE", "Fine", head).Want(c.status, c.words)
			s.wantPosts("approved")
			s.WantReviews("bob")
			s.Forge.Mend()
			s.pull.Push("alice", "More")
			s.review("second", "APPROVE", c.retry, head).Want(http.StatusCreated)
			s.wantPosts("approved", c.retry)
		})
	}
}

func TestOnGitLabAQuickActionDoesNotHideItsComment(t *testing.T) {
	s := onForge(t, model.GitLab)
	s.Forge.SpoilNextReply(forgetest.DoneButCut)
	s.comment("", "Not needed\n/close").Want(http.StatusCreated)
	s.comment("", "/close").Want(http.StatusCreated, `"id":0`)
	s.wantPosts("Not needed")
}

// refuseNotes has GitLab refuse the notes that follow an approval.
func (s scene) refuseNotes() {
	s.bob.Account.Before("/approve", func() { s.bob.Account.Fail("/notes", forgetest.Forbidden) })
}
