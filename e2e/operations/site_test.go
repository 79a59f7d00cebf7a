//go:build e2e

package operations

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/smtptest"
	"belfry/app/model"
	"belfry/db"
	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

const secretKey = "a sample key that is used only in tests"

// site is an installation with a mail server and a webhook receiver. Each of its events is
// an issue that alice assigns to bob, under a title that no other has.
type site struct {
	*binary.Belfry
	t        *testing.T
	smtp     *smtptest.Server
	receiver *hooktest.Receiver
	secret   string // the webhook's

	titles       atomic.Int64
	mu           sync.Mutex
	acknowledged []string
	accepted     map[string]bool // the ids of the deliveries that the receiver answered with 200
}

// newSite starts nothing.
func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{t: t, smtp: smtptest.New(t), receiver: hooktest.New(t), accepted: map[string]bool{}}
	s.receiver.Answer(s.accept)
	s.Belfry = binary.New(t, binary.Env{
		"SMTP_URL": s.smtp.URL, "MAIL_FROM": smtptest.From, "WEBHOOK_ALLOWED_HOSTS": s.receiver.Host,
		"BELFRY_RETRY_BASE": "10ms",
	})
	return s
}

func startSite(t *testing.T) *site {
	t.Helper()
	s := newSite(t)
	s.Serve()
	s.addTeam()
	return s
}

func (s *site) addTeam() {
	s.t.Helper()
	s.CreateAdmin()
	alice := s.CreateUser("alice")
	s.CreateUser("bob")
	alice.Post("/api/orgs", rig.JSON{"login": "acme"})
	alice.Post("/api/orgs/acme/repos", rig.JSON{"name": "api", "private": true})
	alice.Put("/api/repos/acme/api/collaborators/bob", rig.JSON{"permission": "write"})
	var hook struct{ Secret string }
	alice.Post("/api/repos/acme/api/hooks", rig.JSON{"url": s.receiver.URL, "events": []string{"thread:assigned"}}).Into(&hook)
	s.secret = hook.Secret
}

func (s *site) accept(_ http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.accepted[r.Header.Get("X-Belfry-Delivery")] = true
}

var titlePattern = regexp.MustCompile(`sample-\d{6}`)

// post makes one event. The status is 0 if there was no answer.
func (s *site) post() (title string, status int) {
	title = fmt.Sprintf("sample-%06d", s.titles.Add(1))
	reply, err := s.API.As("alice").Try(http.MethodPost, "/api/repos/acme/api/issues", rig.JSON{"title": title, "assignees": []string{"bob"}})
	if err != nil {
		return title, 0
	}
	if reply.Status == http.StatusCreated {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.acknowledged = append(s.acknowledged, title)
	}
	return title, reply.Status
}

func (s *site) mustPost(n int) {
	s.t.Helper()
	for range n {
		if _, status := s.post(); status != http.StatusCreated {
			s.t.Fatalf("posting an issue: status %d", status)
		}
	}
}

// load posts from several clients until Belfry stops answering, or each has posted its share.
func (s *site) load(share int) (wait func()) {
	var clients sync.WaitGroup
	for range 4 {
		clients.Go(func() {
			for range share {
				if _, status := s.post(); status == 0 {
					return
				} else if status != http.StatusCreated {
					s.t.Errorf("posting an issue: status %d", status)
				}
			}
		})
	}
	return clients.Wait
}

func (s *site) acknowledgements() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.acknowledged)
}

// arrivals has, for each event's title, the id under which it came each time.
type arrivals map[string][]string

func (a arrivals) add(text, id string) {
	for _, title := range slices.Compact(slices.Sorted(slices.Values(titlePattern.FindAllString(text, -1)))) {
		a[title] = append(a[title], id)
	}
}

func (a arrivals) repeats() (count int) {
	for _, ids := range a {
		count += len(ids) - 1
	}
	return count
}

func (s *site) mails(mails []smtptest.Mail) arrivals {
	got := arrivals{}
	for _, mail := range mails {
		got.add(mail.Text, mail.Header.Get("Message-ID"))
	}
	return got
}

// webhooks is every attempt at the deliveries that were accepted in the end.
func (s *site) webhooks() arrivals {
	s.mu.Lock()
	accepted := maps.Clone(s.accepted)
	s.mu.Unlock()
	got := arrivals{}
	for _, request := range s.receiver.Of(model.ThreadAssigned) {
		if accepted[request.ID] {
			got.add(string(request.Body), request.ID)
		}
	}
	return got
}

func (s *site) inbox() arrivals {
	s.t.Helper()
	got := arrivals{}
	for cursor := new(""); cursor != nil; {
		var page struct {
			Items []struct {
				Message string
				Count   int
			}
			Next *string
		}
		s.API.As("bob").Get("/api/user/notifications?limit=200&cursor=" + *cursor).Into(&page)
		for _, line := range page.Items {
			for range line.Count {
				got.add(line.Message, "")
			}
		}
		cursor = page.Next
	}
	return got
}

// wantAllDelivered waits until the inbox, the mail server and the receiver each have every
// acknowledged event. An event that was stored without its answer getting out is owed too.
func (s *site) wantAllDelivered() {
	s.t.Helper()
	inbox := s.inbox()
	for _, title := range s.acknowledgements() {
		if len(inbox[title]) != 1 {
			s.t.Fatalf("%s was acknowledged, and is in the inbox %d times", title, len(inbox[title]))
		}
	}
	for channel, arrived := range map[string]func() arrivals{
		"mail": func() arrivals { return s.mails(s.smtp.To("bob@example.com")) }, "webhook": s.webhooks,
	} {
		var missing []string
		if !rig.Poll(func() bool {
			got := arrived()
			missing = slices.DeleteFunc(slices.Collect(maps.Keys(inbox)), func(title string) bool { return got[title] != nil })
			return len(missing) == 0
		}) {
			s.t.Fatalf("%d of %d events never came by %s, such as %s", len(missing), len(inbox), channel, missing[0])
		}
	}
	s.wantOneIDPerEvent(inbox)
}

// wantOneIDPerEvent looks at the attempts that were refused as well.
func (s *site) wantOneIDPerEvent(inbox arrivals) {
	s.t.Helper()
	attempts := arrivals{}
	for _, request := range s.receiver.Of(model.ThreadAssigned) {
		rig.Must(s.t, request.Verify(s.secret))
		attempts.add(string(request.Body), request.ID)
	}
	for channel, got := range map[string]arrivals{"webhook": attempts, "mail": s.mails(append(s.smtp.All(), s.smtp.Deferred()...))} {
		for title, ids := range got {
			if len(slices.Compact(ids)) != 1 || inbox[title] == nil {
				s.t.Errorf("%s came by %s under the ids %v, and is in the inbox %d times", title, channel, ids, len(inbox[title]))
			}
		}
	}
}

// wantSoundDatabase runs integrity_check and foreign_key_check.
func (s *site) wantSoundDatabase() {
	s.t.Helper()
	file, err := db.OpenFile(s.Env["BELFRY_DB"])
	rig.Must(s.t, err)
	defer file.Close()
	rig.Must(s.t, file.Verify(s.t.Context()))
}
