//go:build e2e

package operations

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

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

func TestNothingAcknowledgedIsLostToFiftyKills(t *testing.T) {
	const rounds, seed = 50, 7
	s, dice := startSite(t), rand.New(rand.NewPCG(seed, 1))
	s.receiver.Answer(s.flaky(seed))
	for round := range rounds {
		before, wait := len(s.acknowledgements()), s.load(40)
		rig.Eventually(t, "the load", func() bool { return len(s.acknowledgements()) >= before+8 })
		for range 2 {
			s.upsetMailServer(dice)
			time.Sleep(time.Duration(dice.IntN(80)) * time.Millisecond)
		}
		s.Kill()
		wait()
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
