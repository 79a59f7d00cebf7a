package connection_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func keepExcerpts(app *apptest.App, isOn bool) {
	app.T.Helper()
	app.Admin().Do(http.MethodPatch, connectiontest.API, apptest.JSON{"keep_excerpts": isOn})
}

func TestStoryAMentionIsShownAndTheRestOfItsTextIsNotStored(t *testing.T) {
	connectiontest.InEachWay(t, nil, func(t *testing.T, s *story) {
		var pull *forgetest.Thread
		s.Happen(func() {
			pull = s.Repo.OpenPull("alice", "Add rate limits", "Caps each token. <!-- aardvark -->").Ask("alice", "bob")
		})
		s.WantExcerpt("bob", "alice: Caps each token.")

		s.Happen(func() {
			pull.Comment("carol", "> aardvark\n\n@bob prod is double-charging, can we ship by 3pm?").Comment("dave", strings.Repeat("Same here. ", 30)+"aardvark")
		})
		s.WantPull("bob", "dave commented on #1: Add rate limits", "review_requested", 3)
		if url := s.WantExcerpt("bob", "carol: @bob prod is double-charging, can we ship by 3pm?").URL; !strings.HasPrefix(url, s.Forge.URL) || s.Forge.Kind != model.Gitea && !strings.Contains(url, "#") {
			t.Errorf("it leads to %s", url)
		}
		s.ReadAll("bob")
		s.WantExcerpt("bob", "dave: "+strings.Repeat("Same here. ", 25)+"Same…")
		s.SignIn("dave").Get("/acme@corp/api/pull/1").Want(http.StatusOK, "Caps each token.", "prod is double-charging")
		s.WantErased("aardvark")
	})
}

func TestStoryNothingIsStoredWhileExcerptsAreOff(t *testing.T) {
	connectiontest.InEachWay(t, nil, func(_ *testing.T, s *story) {
		keepExcerpts(s.App, false)
		var pull *forgetest.Thread
		s.Happen(func() {
			pull = s.Repo.OpenPull("alice", "Add rate limits", "An aardvark.").Comment("alice", "@bob an aardvark").Comment("alice", "@acme/ops an aardvark")
		})
		s.WantExcerpt("bob", "")
		s.WantErased("aardvark")

		keepExcerpts(s.App, true)
		s.ReadAll("bob")
		s.Happen(func() { pull.Comment("carol", "Shown.") })
		s.WantExcerpt("bob", "carol: Shown.")
	})
}

func TestStoryExcerptsOfDiscussionsAndCommits(t *testing.T) {
	t.Run("discussion", func(t *testing.T) {
		connectiontest.InEachWay(t, needs{forgetest.Discussions}, func(_ *testing.T, s *story) {
			s.Happen(func() { s.Repo.Discuss("alice", "Ideas", "@bob what next?").Comment("alice", "And @carol?") })
			s.WantExcerpt("bob", "alice: @bob what next?")
			s.WantExcerpt("carol", "alice: And @carol?")
		})
	})
	t.Run("commit", func(t *testing.T) {
		connectiontest.InEachWay(t, needs{forgetest.CommitComments}, func(_ *testing.T, s *story) {
			s.Happen(func() { s.Repo.Push("alice", "Tidy").Comment("carol", "@bob this broke it.") })
			s.WantExcerpt("bob", "carol: @bob this broke it.")
		})
	})
}

func TestACatchUpSeesEditsThatNoWebhookToldOf(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByCatchUp, nil, func(_ *testing.T, s *story) {
		var pull *forgetest.Thread
		s.Happen(func() {
			pull = s.Repo.OpenPull("alice", "Add rate limits", "An aardvark.").Ask("alice", "bob").Comment("carol", "An aardvark too.")
		})
		s.Happen(func() { pull.Ask("alice", "dave") })
		s.WantExcerpt("bob", "carol: An aardvark too.")
		s.WantExcerpt("dave", "alice: An aardvark.")

		s.Happen(func() { pull.Reword("A badger.") })
		s.WantExcerpt("bob", "carol: A badger.")
		s.WantExcerpt("dave", "alice: A badger.")
		s.WantErased("aardvark")

		s.Happen(func() { pull.Reword("") })
		s.WantExcerpt("bob", "")
		s.WantErased("badger")
	})
}

func TestStoryAReviewHasAnExcerptAndACatchUpSeesItsEdit(t *testing.T) {
	connectiontest.InEachWay(t, nil, func(_ *testing.T, s *story) {
		pull := openPull(s, "bob")
		s.Happen(func() { pull.Review("bob", model.ChangesRequested, "An aardvark.") })
		s.WantExcerpt("alice", "bob: An aardvark.")
		s.WhileStopped(func() { pull.Reword("A badger.") })
		s.WantExcerpt("alice", "bob: A badger.")
		s.WantErased("aardvark")
	})
}

func TestStoryAMovedCommentsExcerptFollowsItsEdit(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.Moves}, func(_ *testing.T, s *story) {
		issue, web, _ := issueToMove(s)
		s.Happen(func() { issue = issue.MoveTo("alice", web) })
		s.WhileStopped(func() { issue.Reword("A badger.") })
		s.WantExcerpt("bob", "alice: A badger.")
		s.WantErased("Very.")
	})
}

func TestStoryDeletingACommentErasesItsExcerpt(t *testing.T) {
	for name, move := range map[string]needs{"in place": nil, "on a moved issue": {forgetest.Moves}} {
		t.Run(name, func(t *testing.T) {
			connectiontest.InEachWay(t, move, func(_ *testing.T, s *story) {
				issue, web, _ := issueToMove(s)
				s.ReadAll("bob")
				s.Happen(func() { issue.Comment("carol", "@bob the password is aardvark") })
				if move != nil {
					s.Advance(2 * time.Minute)
					s.Happen(func() { issue = issue.MoveTo("alice", web) })
				}
				s.WantExcerpt("bob", "carol: @bob the password is aardvark")

				s.Happen(func() { issue.DeleteComment("carol").Label("alice", "bug") })
				if !s.Tells(forgetest.CommentDeletion) {
					s.Advance(time.Minute)
					s.Sync().Want(http.StatusOK)
				}
				s.WantExcerpt("bob", "alice: @bob?")
				s.WantErased("aardvark")
			})
		})
	}
}

func TestStoryALineCommentIsShownToWhomItMentions(t *testing.T) {
	connectiontest.InEachWay(t, nil, func(t *testing.T, s *story) {
		if s.Forge.Kind == model.GitLab {
			t.Skip("there a comment on a line is a comment like any other")
		}
		pull := openPull(s, "carol")
		s.Happen(func() { pull.ReviewLine("carol", "@bob is this lock needed?").ReviewLine("carol", "An aardvark.") })
		s.WantExcerpt("bob", "carol: @bob is this lock needed?")
		if page := s.SignIn("bob").Get("/acme@corp/api/pull/1").Body; strings.Count(page, "is this lock needed?") != 1 {
			t.Errorf("bob's timeline does not have it once:\n%s", page)
		}
		s.SignIn("dave").Get("/acme@corp/api/pull/1").Want(http.StatusOK, "is this lock needed?", "An aardvark.")

		s.WhileStopped(func() { pull.DeleteLines() })
		s.WantExcerpt("bob", "")
		s.WantErased("this lock")
		s.WantErased("aardvark")
	})
}

func TestStoryAReviewsWordsStayUnderItsAuthorsLine(t *testing.T) {
	for name, review := range map[string]func(*forgetest.Thread){
		"with a text": func(pull *forgetest.Thread) { pull.Review("bob", model.ChangesRequested, "This leaks the lock.") },
		"on a line": func(pull *forgetest.Thread) {
			pull.CommentOnLine("bob", model.LinePlace{Path: "a.go", Line: 7}, "This leaks the lock.").Approve("bob")
		},
	} {
		t.Run(name, func(t *testing.T) {
			connectiontest.InEachWay(t, nil, func(_ *testing.T, s *story) {
				pull := openPull(s, "bob")
				s.Happen(func() { pull.Comment("bob", "I will look.") })
				s.Advance(2 * time.Minute)
				s.Happen(func() { review(pull) })
				s.Happen(func() { pull.Comment("carol", "Coverage is 91%.") })
				s.WantExcerpt("alice", "bob: This leaks the lock.")
				s.ReadAll("alice")
				s.WantExcerpt("alice", "carol: Coverage is 91%.")
			})
		})
	}
}

func TestStoryNamesThatAreNobodyMoveNoExcerpt(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(_ *testing.T, s *story) {
		filler := strings.Repeat("Same here. ", 30)
		text := filler + "Bumps @types/node and uses @Override, an aardvark. " + filler
		var pull *forgetest.Thread
		s.Happen(func() { pull = s.Repo.OpenPull("alice", "Add rate limits", text).Ask("alice", "bob") })
		s.WantExcerpt("bob", "alice: "+strings.Repeat("Same here. ", 25)+"Same…")
		s.Happen(func() { pull.Comment("alice", text+"Over to @carol.") })
		s.WantExcerpt("bob", "alice: …"+strings.Repeat("Same here. ", 23)+"Over to @carol.")
		s.WantErased("aardvark")
	})
}

// deferMention has alice mention bob and someone who is not known as a reader while the forge's API is down, so that the comment waits for a sync.
func deferMention(s *story) *forgetest.Thread {
	s.T.Helper()
	pull := openPull(s, "bob")
	s.AddUser("erin")
	s.Admin().Put(s.IdentityAPI("erin"), apptest.JSON{"login": "erin", "forge_login": "erin"})
	s.Settle()
	s.Forge.Fail("/", forgetest.ServerError)
	s.Happen(func() { pull.Comment("alice", "@bob and @erin, an aardvark.\n\n```\nbadger\n```") })
	s.WantRows("deferred_changes", 1)
	return pull
}

func endOutage(s *story) {
	s.T.Helper()
	s.Forge.Mend()
	s.Sync().Want(http.StatusOK)
	s.Settle()
	s.WantRows("deferred_changes", 0)
}

func TestADeferredCommentKeepsOnlyItsExcerpt(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(t *testing.T, s *story) {
		deferMention(s)
		if tables := s.TablesHolding("aardvark"); len(tables) != 1 {
			t.Errorf("the excerpt is in %v", tables)
		}
		s.WantErased("badger")
		endOutage(s)
		s.WantExcerpt("bob", "alice: @bob and @erin, an aardvark.")
	})
}

func TestADeferredCommentHasNoExcerptWhileTheyAreOff(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(_ *testing.T, s *story) {
		keepExcerpts(s.App, false)
		deferMention(s)
		s.WantErased("aardvark")
		keepExcerpts(s.App, true)
		endOutage(s)
	})
}

func TestTurningExcerptsOffErasesThoseThatAreDeferred(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(_ *testing.T, s *story) {
		deferMention(s)
		keepExcerpts(s.App, false)
		keepExcerpts(s.App, true)
		s.WantErased("aardvark")
		s.WantRows("deferred_changes", 1)
		endOutage(s)
		s.WantPull("bob", "alice mentioned you in #1: Add rate limits", "mentioned", 2)
	})
}

func TestDeletingADeferredCommentErasesItsExcerptAtOnce(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, needs{forgetest.CommentDeletion}, func(_ *testing.T, s *story) {
		pull := deferMention(s)
		s.Happen(func() { pull.Comment("carol", "@bob it stays.").DeleteComment("alice") })
		s.WantErased("aardvark")
		endOutage(s)
		s.WantExcerpt("bob", "carol: @bob it stays.")
	})
}
