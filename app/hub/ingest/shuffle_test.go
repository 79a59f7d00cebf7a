package ingest_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

var seeds = flag.Uint64("seeds", 6, "in how many orders each forge sends the shuffled story")

// richStory is told with what the forge can say by webhook. It counts how often each event happens.
type richStory struct {
	*connectiontest.Story
	endsRed  bool
	pull     *forgetest.Thread
	broken   *forgetest.Commit
	happened map[model.EventKind]int
}

// step does something if the forge tells of its feature, and counts the events that this makes.
func (s *richStory) step(feature forgetest.Feature, do func(), events ...model.EventKind) {
	if feature != "" && !s.Tells(feature) {
		return
	}
	do()
	for _, event := range events {
		s.happened[event]++
	}
}

func (s *richStory) tellOfPull() {
	pull := s.Repo.OpenDraft("alice", "Add rate limits", "")
	s.pull = pull
	s.step("", func() { pull.Ask("alice", "bob").Ask("alice", "carol") }, model.ReviewRequested, model.ReviewRequested)
	s.step(forgetest.Labels, func() { pull.Label("alice", "wip").Label("alice", "api") })
	s.step("", func() { pull.Ready("alice") }, model.PullOpened, model.PullReady)
	s.step(forgetest.Runs, func() { pull.Head().Run("server", "build").Fail("build") }, model.CheckFailed)
	s.step(forgetest.ChangeRequests, func() { pull.RequestChanges("bob") }, model.ReviewSubmitted)
	s.step(forgetest.Dismissals, func() { pull.Approve("carol") }, model.ReviewSubmitted)
	s.step(forgetest.Unassigning, func() { pull.Assign("alice", "carol").Unassign("alice", "carol") }, model.ThreadAssigned)
	s.step(forgetest.PullPushes, func() { pull.Push("alice", "Rename").Push("alice", "Test") }, model.PullUpdated)
	s.step(forgetest.Dismissals, func() { pull.Dismiss("alice", "carol") }, model.ReviewDismissed)
	s.step(forgetest.CommentDeletion, func() { pull.Comment("alice", "@dave?").DeleteComment("alice") }, model.CommentCreated)
	s.step("", func() { pull.Comment("alice", "Have another look.") }, model.CommentCreated)
	s.step(forgetest.Runs, func() {
		pull.Head().Run("server", "build", "test").Fail("test").Fail("build").Rerun("alice", "test").Pass("test")
	}, model.CheckFailed, model.CheckFailed)
	s.step(forgetest.Workflows, func() { pull.Head().Run("client", "build").Pass("build") })
	s.step(forgetest.Labels, func() { pull.Unlabel("alice", "wip") })
	s.step("", func() { pull.Ask("alice", "dave") }, model.ReviewRequested)
}

func (s *richStory) tellOfMain() {
	s.step("", func() { s.Repo.OpenPull("bob", "Fix a typo", "").Merge("carol") }, model.PullOpened, model.PullMerged)
	s.broken = s.Repo.Head()
	s.step("", func() { s.broken.Run("ci", "lint", "test").Pass("lint").Fail("test") }, model.BranchFailed)
	run := s.Repo.Push("bob", "Fix the test").Run("ci", "lint", "test").Pass("lint").Fail("test").Rerun("bob", "test")
	if s.endsRed {
		run.Fail("test")
	} else {
		s.step("", func() { run.Pass("test") }, model.BranchFixed)
	}
}

func (s *richStory) wantPullAsItStands(t *testing.T) {
	got := s.OwnPull("alice")
	want := got
	want.Thread.Title, want.Thread.Draft, want.Thread.HeadSHA, want.Thread.Labels = "Add rate limits", false, s.pull.Head().SHA, []string{"api"}
	want.Thread.Base, want.Thread.Head = "main", "topic-1"
	want.Checks, want.Standing, want.ApprovedBy, want.ChangesRequestedBy = model.CheckFailure, model.StandingChanges, []string{}, []string{"bob"}
	if s.Tells(forgetest.Sizes) {
		want.Thread.Files, want.Thread.Additions, want.Thread.Deletions = 3, 30, 6
	}
	if !reflect.DeepEqual(got, want) || len(got.FailedChecks) != 1 || !strings.Contains(got.FailedChecks[0], s.CheckName("build")) {
		t.Errorf("the pull request, on which only build fails:\nwant %+v\ngot  %+v", want, got)
	}
	s.WantRows("assignees", 0)
	s.WantRows("comments", 1)
}

func (s *richStory) wantReviews(t *testing.T) {
	var red []string
	if branches := s.RedBranches("bob"); s.endsRed {
		if len(branches) != 1 || len(branches[0].Checks) != 1 || !strings.Contains(branches[0].Checks[0].Context, s.CheckName("test")) {
			t.Fatalf("want test to fail on main, got %+v", branches)
		}
		red = []string{"main: fails " + branches[0].Checks[0].Context}
	}
	s.WantRows(fmt.Sprintf("threads WHERE kind = %d AND state = 'open'", model.Build), len(red))
	s.WantReviews("bob", append(red, "Add rate limits: changed since review")...)
	s.WantReviews("dave", append(red, "Add rate limits: asks you")...)
	if s.Tells(forgetest.Dismissals) {
		s.WantRows("open_requests", 1)
	}
}

// wantOnlyTrueNews checks that nothing was announced more often than it happened, and that no held mail is untrue.
func (s *richStory) wantOnlyTrueNews(t *testing.T) {
	announced := map[model.EventKind]int{}
	for _, kind := range s.Events() {
		announced[kind]++
	}
	for kind, times := range announced {
		if times > s.happened[kind] {
			t.Errorf("%s happened %d times, and was announced %d times", kind, s.happened[kind], times)
		}
	}
	for _, kind := range []model.EventKind{model.PullMerged, model.PullUpdated, model.CheckFailed, model.CommentCreated, model.ReviewRequested} {
		if announced[kind] == 0 {
			t.Errorf("%s was not announced", kind)
		}
	}
	untrue := []string{"assigned you", "mentioned you", "passes again"}
	if !s.endsRed {
		untrue = append(untrue, "has been failing")
	}
	s.ReleaseMail("bob", "carol", "dave")
	for _, mail := range s.SMTP.All() {
		if i := slices.IndexFunc(untrue, func(text string) bool { return strings.Contains(mail.Text, text) }); i >= 0 {
			t.Errorf("a mail says %q:\n%s", untrue[i], mail.Text)
		}
	}
}

// Run it with -seeds 300 after a change to how changes are ordered. The first two seeds keep the forge's own order.
func TestStoryEndsTheSameHoweverItsWebhooksAreShuffledAndRepeated(t *testing.T) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		for seed := range *seeds {
			t.Run(fmt.Sprint(kind, "/", seed), func(t *testing.T) {
				t.Parallel()
				s := richStory{Story: connectiontest.NewStory(t, kind, forgetest.ByWebhook), endsRed: seed%2 == 1, happened: map[model.EventKind]int{}}
				// With a token, some webhooks start a catch-up, which would hide a fault in how the others are applied.
				if seed%3 != 2 {
					s.Repo.MakePublic()
					s.Sync().Want(http.StatusOK)
					s.Admin().Delete(connectiontest.API + "/token")
				}
				s.HoldMail("bob", "carol", "dave")
				s.Watch("dave", "builds")
				s.Forge.BeforeEach = func() { s.Jump(10 * time.Second) }
				sent := s.Forge.Capture(func() {
					s.tellOfPull()
					s.tellOfMain()
				})
				for _, i := range shuffled(len(sent), seed) {
					t.Log(i, sent[i].Event)
					sent[i].Send()
					s.Advance(100 * time.Millisecond)
				}
				s.wantPullAsItStands(t)
				s.wantReviews(t)
				s.wantOnlyTrueNews(t)
			})
		}
	}
}

// shuffled lists the numbers below n, a third of them twice.
func shuffled(n int, seed uint64) []int {
	random := rand.New(rand.NewPCG(seed, 0))
	order := random.Perm(n)
	if seed < 2 {
		slices.Sort(order)
		return order
	}
	for range n / 3 {
		order = slices.Insert(order, random.IntN(len(order)+1), random.IntN(n))
	}
	return order
}
