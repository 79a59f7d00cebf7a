package connectiontest

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// Story is a connected World whose news reaches Belfry in one way only. Alice, bob, carol and dave
// are linked, and may read acme/api. A story by webhook must end before the sync that is due in 14 minutes.
type Story struct {
	World
	Way forgetest.Way
	// Pace is the time between two actions on the forge.
	Pace time.Duration
}

// NewStory starts and connects a World.
func NewStory(t *testing.T, kind model.ForgeKind, way forgetest.Way, options ...apptest.Option) *Story {
	s := &Story{World: NewWorld(t, kind, options...), Way: way, Pace: 10 * time.Second}
	s.AddUser("dave")
	s.Repo.Grant(forgetest.Member, "bob", "carol", "dave")
	s.Connect("alice", "bob", "carol", "dave")
	return s
}

// Needs lists the features without which a story cannot be told.
type Needs []forgetest.Feature

var wayNames = map[forgetest.Way]string{forgetest.ByWebhook: "webhook", forgetest.ByCatchUp: "catch-up"}

// InEachWay runs a test by webhook and by catch-up, on each forge that can tell of its needs in that way.
func InEachWay(t *testing.T, needs Needs, test func(*testing.T, *Story), options ...apptest.Option) {
	InWays(t, forgetest.BothWays, needs, test, options...)
}

// InWays is InEachWay for some of the ways. After the test, a catch-up must find nothing to announce.
func InWays(t *testing.T, ways forgetest.Way, needs Needs, test func(*testing.T, *Story), options ...apptest.Option) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		for _, way := range []forgetest.Way{forgetest.ByWebhook, forgetest.ByCatchUp} {
			if ways&way == 0 {
				continue
			}
			t.Run(string(kind)+"/"+wayNames[way], func(t *testing.T) {
				for _, feature := range needs {
					if !forgetest.Tells(kind, feature, way) {
						t.Skip("this forge does not tell in this way of ", feature)
					}
				}
				t.Parallel()
				s := NewStory(t, kind, way, options...)
				test(t, s)
				s.WantNothingLeftToAnnounce()
			})
		}
	}
}

// Happen does things on the forge, and returns when Belfry has learned of them in the story's way.
func (s *Story) Happen(do func()) {
	s.T.Helper()
	defer func() { s.Forge.BeforeEach = nil }()
	if s.Way == forgetest.ByCatchUp {
		s.Forge.BeforeEach = func() { s.Jump(s.Pace) }
		s.WhileStopped(do)
		return
	}
	s.Forge.BeforeEach = func() { s.Advance(s.Pace) }
	do()
	s.Settle()
}

// Tells reports whether the forge tells of a feature in the story's way.
func (s *Story) Tells(feature forgetest.Feature) bool { return s.Forge.Tells(feature, s.Way) }

// NamesJobs tells whether each job is a check of its own. On GitLab the check is the whole pipeline.
func (w World) NamesJobs() bool { return w.Forge.Kind != model.GitLab }

// CheckName is a part of the name under which a job's failure is told.
func (w World) CheckName(job string) string {
	if w.NamesJobs() {
		return job
	}
	return "pipeline"
}

// WantNothingLeftToAnnounce checks that a deep catch-up adds no event.
func (w World) WantNothingLeftToAnnounce() {
	w.T.Helper()
	w.Settle()
	before := events(w.App, "TRUE")
	w.Sync().Want(http.StatusOK)
	w.Settle()
	if after := events(w.App, "TRUE"); !slices.Equal(after, before) {
		w.T.Errorf("a catch-up changed the events from %v to %v", before, after)
	}
}

// Events is every event so far that is more than an echo, oldest first.
func (w World) Events() []model.EventKind { return events(w.App, "NOT is_echo") }

// WantAnnounced checks how often an event has been announced.
func (w World) WantAnnounced(kind model.EventKind, times int) {
	w.T.Helper()
	if got := len(events(w.App, "NOT is_echo AND kind = '"+string(kind)+"'")); got != times {
		w.T.Fatalf("want %s announced %d times, got the events %v", kind, times, w.Events())
	}
}

// WantTold checks that someone's inbox has one line, which is of an event and says each of the texts.
// It is for sentences that name a check, which each forge does in its own way.
func (w World) WantTold(login string, event model.EventKind, count int, texts ...string) apptest.Line {
	w.T.Helper()
	lines := w.Inbox(login).Items
	if len(lines) != 1 || lines[0].Event != string(event) || lines[0].Count != count ||
		slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(lines[0].Message, text) }) {
		w.T.Fatalf("%s's inbox: want one line of %s with the count %d and %q, got %+v", login, event, count, texts, lines)
	}
	return lines[0]
}

// HoldMail puts people outside their hours.
func (w World) HoldMail(logins ...string) {
	w.T.Helper()
	for _, login := range logins {
		w.As(login).SetSchedule("sun 09:00-10:00 UTC")
	}
}

// ReleaseMail ends HoldMail, and waits until a batch has closed.
func (w World) ReleaseMail(logins ...string) {
	w.T.Helper()
	for _, login := range logins {
		w.As(login).Delete(apptest.Notifications + "/schedule")
	}
	w.Advance(w.Config.BatchQuiet)
}

// Watch has someone watch some kinds of thread in acme/api, or else all.
func (w World) Watch(login string, only ...string) {
	w.T.Helper()
	w.As(login).Put(RepoAPI+"/subscription", apptest.JSON{"only": only})
}

// ReadAll marks someone's lines read.
func (w World) ReadAll(login string) {
	w.T.Helper()
	w.As(login).Triage("read", apptest.JSON{"thread_ids": model.Map(w.Inbox(login).Items, func(l apptest.Line) int64 { return l.ThreadID })})
}

// OwnPull is one of someone's own pull requests on Reviews, as the API gives it.
type OwnPull struct {
	Thread struct {
		Title                string
		Draft                bool
		HeadSHA              string `json:"head_sha"`
		Labels               []string
		Base, Head           string
		Additions, Deletions int64
		Files                int64 `json:"changed_files"`
	}
	Checks             model.CheckState
	FailedChecks       []string `json:"failed_checks"`
	ApprovedBy         []string `json:"approved_by"`
	ChangesRequestedBy []string `json:"changes_requested_by"`
	Standing           model.Standing
}

// OwnPull reads someone's only open pull request.
func (w World) OwnPull(login string) OwnPull {
	w.T.Helper()
	var reviews struct {
		OnMe     []OwnPull `json:"waiting_on_you"`
		OnOthers []OwnPull `json:"waiting_on_others"`
	}
	w.As(login).Get("/api/user/reviews").Into(&reviews)
	pulls := slices.Concat(reviews.OnMe, reviews.OnOthers)
	if len(pulls) != 1 {
		w.T.Fatalf("want one pull request of %s on Reviews, got %+v", login, pulls)
	}
	return pulls[0]
}
