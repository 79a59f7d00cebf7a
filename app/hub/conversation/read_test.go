package conversation_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/hub/access"
	"belfry/app/hub/conversation"
	"belfry/app/model"
)

func TestAPullRequestIsReadAsTheForgeHasItNow(t *testing.T) {
	onEachForge(t, func(s scene) {
		text, place := longText("prod is double-charging"), model.LinePlace{Path: "a.go", Line: 7}
		s.Forge.BeforeEach = func() { s.Jump(time.Second) } // No poll comes between.
		s.pull.Comment("alice", text).CommentOnLine("carol", place, "Off by one").Approve("carol").Label("alice", "bug").Push("alice", "Fix")
		s.pull.SetFiles(model.ChangedFile{Path: "a.go", Change: model.FileModified, Additions: 3, Deletions: 1})
		s.pull.Head().Run("CI", "lint").Fail("lint")
		s.Repo.Rename("core")
		s.Acme.Repo("api", false).OpenPull("alice", "In the repository that took the name", "")
		before, err := s.Hub.ThreadByID(s.T.Context(), s.user, s.thread)
		s.Must(err)

		c, err := s.read()
		s.Must(err)
		has := func(is func(model.Note) bool) bool { return slices.ContainsFunc(c.Notes, is) }
		for what, holds := range map[string]bool{
			"the thread":  c.Thread.ID == s.thread && c.Thread.Title == title && c.Author == "alice" && c.Thread.HeadSHA == s.pull.Head().SHA,
			"its label":   c.Thread.Labels == model.LabelsOf([]string{"bug"}),
			"its size":    c.Thread.Size == model.Size{Additions: 3, Deletions: 1, Files: 1},
			"the comment": c.Notes[0].Body == text && c.Notes[0].Author.Login == "alice" && strings.HasPrefix(c.Notes[0].URL, s.Forge.URL),
			"the line":    has(func(n model.Note) bool { return n.Place == place && n.Body == "Off by one" }),
			"the verdict": c.Notes[len(c.Notes)-1].Verdict == model.Approved,
			"the files":   len(c.Files.Files) == 1 && c.Files.Files[0].Path == "a.go" && strings.HasPrefix(c.Files.URL, s.Forge.URL),
			"the check":   len(c.Checks) == 1 && strings.HasPrefix(c.Checks[0].URL, s.Forge.URL) && c.Checks[0].State == model.CheckFailure,
		} {
			if !holds {
				s.T.Errorf("%s is wrong in %+v", what, c)
			}
		}
		if after, err := s.Hub.ThreadByID(s.T.Context(), s.user, s.thread); err != nil || after != before {
			s.T.Errorf("reading changed the thread from %+v to %+v (%v)", before, after, err)
		}
		s.wantNoTrace("double-charging")
		s.bob.WantUnreadHere(title)
		s.bob.WantWrites(0)
	})
}

func TestALongConversationIsReadWholeAndAnswered(t *testing.T) {
	onEachForge(t, func(s scene) {
		s.Forge.BeforeEach = nil
		for i := range 250 {
			s.pull.Comment("alice", fmt.Sprint("Comment ", i))
		}
		s.comment("", "Enough").Want(201)
		c, err := s.read()
		if err != nil || len(c.Notes) != 251 || c.Notes[249].Body != "Comment 249" || c.Notes[250].Body != "Enough" {
			s.T.Fatalf("got %d notes, and %v", len(c.Notes), err)
		}
	})
}

func TestEveryKindThatIsReadableCanBeRead(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w personaltest.World) {
		w.Connect("alice", "bob")
		s := newScene(w)
		w.Repo.OpenIssue("alice", "Crash", "the words")
		w.Repo.Release("alice", "v1", "First")
		commit := w.Repo.Push("alice", "Fix")
		commit.Status("test", model.CheckFailure)
		for feature, do := range map[forgetest.Feature]func(){
			forgetest.CommitComments: func() { commit.Comment("alice", "the words") },
			forgetest.Discussions:    func() { w.Repo.Discuss("alice", "Plans", "").Comment("alice", "the words") },
			forgetest.Deployments:    func() { w.Repo.Deploy("alice", "production", "bob") },
		} {
			if w.Forge.Tells(feature, forgetest.ByWebhook) {
				do()
			}
		}
		w.Settle()
		readable := 0
		for id := range model.ThreadID(w.Rows("threads")) {
			thread, err := w.Hub.ThreadByID(t.Context(), s.user, id+1)
			w.Must(err)
			c, err := w.Hub.ReadConversation(t.Context(), s.user, thread.ID)
			if !conversation.Readable(w.Forge.Kind, thread) {
				s.wantRefusal(err, model.KindInvalid, "cannot read this kind")
				continue
			}
			readable++
			hasWords := thread.Kind == model.Issue || thread.Kind == model.Commit || thread.Kind == model.Discussion
			if err != nil || c.Thread.Title != thread.Title || hasWords != strings.Contains(fmt.Sprint(c.Description, c.Notes), "the words") {
				t.Errorf("%s: %+v, %v", thread.Kind, c, err)
			}
		}
		if want := map[model.ForgeKind]int{model.GitHub: 6, model.GitLab: 3, model.Gitea: 2}[w.Forge.Kind]; readable != want {
			t.Errorf("%d kinds were read, want %d", readable, want)
		}
	})
}

func TestFilesAndChecksFailAlone(t *testing.T) {
	s := onForge(t, model.GitHub)
	s.pull.Comment("alice", "Ready")
	s.bob.Account.Fail("/files", forgetest.ServerError)
	s.bob.Account.Fail("/commits/", forgetest.ServerError)
	c, err := s.read()
	if err != nil || len(c.Notes) != 1 || !strings.HasPrefix(c.FilesError, "corp answered with an error: 500") || c.ChecksError == "" {
		t.Fatalf("%+v, %v", c, err)
	}
}

func TestAFailedReadSaysWhy(t *testing.T) {
	onEachForge(t, func(s scene) {
		for _, c := range []struct {
			fault forgetest.Fault
			kind  model.ErrorKind
			words string
		}{
			{forgetest.ServerError, model.KindForgeFailed, "corp answered with an error: 500"},
			{forgetest.Forbidden, model.KindInvalid, "corp refused: "},
			{forgetest.NotFound, model.KindInvalid, "hides it from your token"},
			{forgetest.Unauthorized, model.KindInvalid, "your token for corp no longer works; replace it at /settings/forges"},
		} {
			s.bob.Account.Fail("/", c.fault)
			_, err := s.read()
			s.wantRefusal(err, c.kind, c.words)
		}
	})
}

func TestATokenThatMustWaitIsNotSent(t *testing.T) {
	for name, c := range map[string]struct {
		cause func(scene)
		kind  model.ErrorKind
		words string
	}{
		"refused": {func(s scene) { s.bob.Token.Revoke(); s.Pass(2 * time.Minute) }, model.KindInvalid, "no longer works"},
		"limited in a poll": {func(s scene) {
			s.bob.Account.Fail("/", forgetest.RateLimit)
			s.Pass(2 * time.Minute)
		}, model.KindForgeFailed, "rate limit on corp is used up; try again in 3"},
		"limited in a read": {func(s scene) {
			s.bob.Account.Fail("/", forgetest.RateLimit)
			_, _ = s.read()
		}, model.KindForgeFailed, "try again in 40 min"},
		"moved": {func(s scene) {
			s.Admin().Patch(connectiontest.API, apptest.JSON{"url": s.Forge.URL + "/elsewhere"})
		}, model.KindInvalid, "was given for another address"},
	} {
		t.Run(name, func(t *testing.T) {
			s := onForge(t, model.GitHub)
			c.cause(s)
			s.Settle()
			s.Forge.Mend()
			calls := s.bob.Account.Calls("")
			_, err := s.read()
			s.wantRefusal(err, c.kind, c.words)
			_, err = s.reply("", model.Reply{Body: "Yes"})
			s.wantRefusal(err, c.kind, c.words)
			if s.bob.Account.Calls("") != calls {
				t.Errorf("the token was sent: %q", s.bob.Account.Requests()[calls:])
			}
			if c.kind == model.KindForgeFailed {
				s.Advance(forgetest.RateLimitLasts)
				s.comment("", "Yes").Want(201)
			}
		})
	}
}

func TestAPersonNeedNotWaitForThePollsAfterAnOutage(t *testing.T) {
	s := onForge(t, model.Gitea)
	s.bob.Account.Fail("/", forgetest.ServerError)
	s.Pass(10 * time.Minute)
	s.Forge.Mend()
	_, err := s.read()
	s.Must(err)
}

func TestReadingNeedsAccessAndOnesOwnToken(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.Gitea)
	w.Connect("alice", "bob", "carol")
	s, ctx := newScene(w), t.Context()
	thread, err := s.Hub.ThreadByID(ctx, s.user, s.thread)
	s.Must(err)
	s.AddUser("zed")
	calls := s.Forge.Calls("")

	_, err = s.Hub.ReadConversation(ctx, s.userNamed("zed"), s.thread)
	s.wantRefusal(err, model.KindNotFound, "thread not found")
	_, err = s.Hub.ReadConversation(ctx, s.userNamed("carol"), s.thread)
	s.wantRefusal(err, model.KindInvalid, "no token of your own")
	_, err = s.Hub.ReadConversation(access.UnderSudo(ctx), s.user, s.thread)
	s.wantRefusal(err, model.KindInvalid, "Sudo")
	for login, want := range map[string]string{"bob": "bob", "carol": ""} {
		if token, err := s.Hub.OwnTokenFor(ctx, s.userNamed(login), thread); err != nil || token.ForgeLogin != want {
			t.Errorf("%s's token: %+v, %v", login, token, err)
		}
	}
	if s.Forge.Calls("") != calls {
		t.Error("the forge was called")
	}
}

func TestReadsWaitForEachOtherAndEndInTime(t *testing.T) {
	s := onForge(t, model.GitHub)
	_, release := s.bob.Account.Hang("/repositories/")
	ctx, leave := context.WithCancel(t.Context())
	calls, waits := s.bob.Account.Calls(""), []func() error{}
	for range 30 {
		waits = append(waits, inBackground(func() error { _, err := s.Hub.ReadConversation(ctx, s.user, s.thread); return err }))
	}
	for s.bob.Account.Calls("") < calls+3 {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(50 * time.Millisecond) // for a fourth to arrive, if it could
	if got := s.bob.Account.Calls("") - calls; got != 3 {
		t.Errorf("%d reads are in flight, want 3", got)
	}
	leave()
	for _, wait := range waits {
		if err := wait(); !errors.Is(err, context.Canceled) {
			t.Errorf("a read whose reader has left ends with %v", err)
		}
	}

	s.Hub.SetPatience(50 * time.Millisecond)
	_, err := s.read()
	s.wantRefusal(err, model.KindForgeFailed, "corp did not answer: no answer came in time")
	release()
	s.Hub.SetPatience(time.Minute)
	_, err = s.read()
	s.Must(err)
}
