//go:build e2e

package operations

import (
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/smtptest"
	"belfry/e2e/rig"
)

// flaky answers two requests in three, some of them slowly.
func (s *site) flaky(seed uint64) http.HandlerFunc {
	var mu sync.Mutex
	dice := rand.New(rand.NewPCG(seed, 0))
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		roll := dice.IntN(6)
		mu.Unlock()
		switch roll {
		case 0:
			w.WriteHeader(http.StatusInternalServerError)
		case 1:
			hooktest.Drop(w, r)
		case 2:
			s.slow(w, r)
		default:
			s.accept(w, r)
		}
	}
}

// slow keeps deliveries in flight for long enough that a signal meets some.
func (s *site) slow(w http.ResponseWriter, r *http.Request) {
	s.accept(w, r)
	time.Sleep(40 * time.Millisecond)
}

func (s *site) upsetMailServer(dice *rand.Rand) {
	faults := []smtptest.Fault{smtptest.Down, smtptest.Hanging, smtptest.RefuseLogin, smtptest.Healthy, smtptest.Healthy, smtptest.Healthy, smtptest.Healthy}
	s.smtp.Fail(faults[dice.IntN(len(faults))])
	s.smtp.Answer("bob@example.com", []int{451, 0, 0, 0}[dice.IntN(4)])
}

// story is a part of Belfry that is at work beside the site's load while it is killed.
type story interface {
	begin()
	// act makes some news, and tells whether to make more in this round. It runs in a goroutine of its own.
	act() (goesOn bool)
	// upset makes a service fail, or work again.
	upset(dice *rand.Rand)
	// check ends all failures, and waits for what is owed.
	check(t *testing.T)
}

// tell has each story act a few times, up to about the kill. It returns once each has acted twice, however slow the machine is.
func tell(stories map[string]story) (wait func()) {
	var actors, begun sync.WaitGroup
	for _, s := range stories {
		begun.Add(1)
		actors.Go(func() {
			goesOn := s.act()
			goesOn = goesOn && s.act()
			begun.Done()
			for i := 0; goesOn && i < 6; i++ {
				time.Sleep(20 * time.Millisecond)
				goesOn = s.act()
			}
		})
	}
	begun.Wait()
	return actors.Wait
}

// wantNoneMissing waits for as long as less and less is missing.
func wantNoneMissing(t *testing.T, place string, findMissing func() []string) {
	t.Helper()
	for missing := findMissing(); len(missing) > 0; {
		before := len(missing)
		if !rig.Poll(func() bool { missing = findMissing(); return len(missing) < before }) {
			t.Fatalf("%d never reached %s, such as %s", len(missing), place, missing[0])
		}
	}
}

// linesByTitle gives the count on each line of a box.
func linesByTitle(t *testing.T, reader rig.Client, box string) map[string][]int {
	t.Helper()
	reader.T = t
	lines := map[string][]int{}
	for cursor := new(""); cursor != nil; {
		var page struct {
			Items []struct {
				Message string
				Count   int
			}
			Next *string
		}
		reader.Get("/api/user/notifications?limit=200&box=" + box + "&cursor=" + *cursor).Into(&page)
		for _, line := range page.Items {
			_, title, _ := strings.Cut(line.Message, ": ")
			lines[title] = append(lines[title], line.Count)
		}
		cursor = page.Next
	}
	return lines
}

func TestNothingAcknowledgedIsLostToFiftyKills(t *testing.T) {
	const rounds, seed = 50, 7
	s, dice := newSite(t), rand.New(rand.NewPCG(seed, 1))
	stories := map[string]story{"chat and rules": newChatStory(s), "relay": newRelayStory(s, seed)}
	for _, kind := range forgetest.Kinds {
		stories["own token on "+string(kind)] = newTokenStory(s, kind)
	}
	names := slices.Sorted(maps.Keys(stories))
	s.Serve()
	s.addTeam()
	for _, name := range names {
		stories[name].begin()
	}
	s.receiver.Answer(s.flaky(seed))
	for round := range rounds {
		for _, name := range names {
			stories[name].upset(dice)
		}
		before, wait := len(s.acknowledgements()), s.load(40)
		waitForStories := tell(stories)
		rig.Eventually(t, "the load", func() bool { return len(s.acknowledgements()) >= before+8 })
		for range 2 {
			s.upsetMailServer(dice)
			time.Sleep(time.Duration(dice.IntN(80)) * time.Millisecond)
		}
		s.Kill()
		wait()
		waitForStories()
		if round%10 == 0 { // a kill during the start, while the file is being recovered
			starting := rig.Start(t, s.Command("serve"))
			time.Sleep(time.Duration(dice.IntN(30)) * time.Millisecond)
			starting.Kill()
		}
		s.Serve()
	}
	s.receiver.Answer(s.accept)
	s.smtp.Fail(smtptest.Healthy)
	s.smtp.Answer("bob@example.com", 0)

	s.wantAllDelivered()
	var checks sync.WaitGroup
	for name, story := range stories {
		checks.Go(func() { t.Run(name, story.check) })
	}
	checks.Wait()
	s.Kill()
	s.wantSoundDatabase()
	events, mails, webhooks := len(s.acknowledgements()), s.mails(s.smtp.All()).repeats(), s.webhooks().repeats()
	t.Logf("%d events acknowledged; %d repeated mails, %d repeated webhook attempts", events, mails, webhooks)
	if webhooks == 0 {
		t.Error("nothing was repeated, so the faults and kills met no delivery")
	}
}

func TestSIGTERMUnderLoadExitsCleanlyAndRepeatsNothing(t *testing.T) {
	s := startSite(t)
	s.receiver.Answer(s.slow)
	for range 5 {
		before, wait := len(s.acknowledgements()), s.load(200)
		rig.Eventually(t, "the load", func() bool { return len(s.acknowledgements()) > before+40 })
		if code := s.Stop(); code != 0 || strings.Contains(s.Log(), "level=ERROR") {
			t.Fatalf("exit code %d:\n%s", code, s.Log())
		}
		wait()
		s.Serve()
	}
	s.wantAllDelivered()
	if stored, answered := len(s.inbox()), len(s.acknowledgements()); stored != answered {
		t.Errorf("%d events were stored, and %d answered", stored, answered)
	}
	s.Stop()
	if mails, webhooks := s.mails(s.smtp.All()).repeats(), s.webhooks().repeats(); mails+webhooks > 0 {
		t.Errorf("%d mails and %d webhooks were repeated", mails, webhooks)
	}
}
