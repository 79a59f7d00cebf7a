//go:build e2e

package operations

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"belfry/app/apptest/chattest"
	"belfry/app/apptest/smtptest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

// ruledIssue is a kind of issue, and what carol's rules make of it.
type ruledIssue struct {
	label      string
	isAssigned bool
	box        string // "" if she is not told
	isSent     bool
}

var ruledIssues = []ruledIssue{
	{label: "plain", isAssigned: true, box: "inbox", isSent: true},
	{label: "followed", box: "inbox", isSent: true},
	{label: "silenced", isAssigned: true, box: "inbox"},
	{label: "finished", isAssigned: true, box: "done"},
	{label: "unrelated"},
}

// chatStory is about carol, who has rules and a chat destination, and watches nothing.
type chatStory struct {
	*site
	service *chattest.Server
	proxy   *httptest.Server
	cutOff  atomic.Int64 // the messages that a kill stopped on their way

	opened int
	owed   map[string]ruledIssue // the acknowledged ones, by title
}

func newChatStory(s *site) *chatStory {
	c := &chatStory{site: s, service: chattest.New(s.t, model.Mattermost), owed: map[string]ruledIssue{}}
	c.proxy = httptest.NewServer(http.HandlerFunc(c.passOnSlowly))
	s.t.Cleanup(c.proxy.Close)
	s.Env["CHAT_ALLOWED_HOSTS"] = c.proxy.Listener.Addr().String()
	return c
}

// passOnSlowly loses a message whose sender dies meanwhile.
func (c *chatStory) passOnSlowly(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	select {
	case <-r.Context().Done():
		c.cutOff.Add(1)
	case <-time.After(40 * time.Millisecond):
		proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: c.service.Host})
		proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
		proxy.ServeHTTP(w, r)
	}
}

func (c *chatStory) begin() {
	c.API.As("alice").Post("/api/orgs/acme/repos", rig.JSON{"name": "web"})
	carol := c.CreateUser("carol")
	carol.Post("/api/user/destinations", rig.JSON{"kind": model.Mattermost, "url": strings.Replace(c.service.Address.URL, "http://"+c.service.Host, c.proxy.URL, 1)})
	carol.Post("/api/user/rules", rig.JSON{"filter": "label:followed", "action": "follow"})
	carol.Post("/api/user/rules", rig.JSON{"filter": "label:followed", "action": "immediate"})
	carol.Post("/api/user/rules", rig.JSON{"filter": "label:silenced", "action": "inbox_only", "even_addressed": true})
	carol.Post("/api/user/rules", rig.JSON{"filter": "label:finished", "action": "done", "even_addressed": true})
}

func (c *chatStory) act() bool {
	c.opened++
	return c.open(ruledIssues[c.opened%len(ruledIssues)])
}

func (c *chatStory) open(kind ruledIssue) (isAnswered bool) {
	title := fmt.Sprintf("%s-%06d", kind.label, c.opened)
	issue := rig.JSON{"title": title, "labels": []string{kind.label}}
	if kind.isAssigned {
		issue["assignees"] = []string{"carol"}
	}
	reply, err := c.API.As("alice").Try(http.MethodPost, "/api/repos/acme/web/issues", issue)
	if err != nil {
		return false
	}
	if reply.Status != http.StatusCreated {
		c.t.Errorf("opening %s: %d %s", title, reply.Status, reply.Body)
	}
	c.owed[title] = kind
	return true
}

func (c *chatStory) upset(dice *rand.Rand) { c.service.SetDown(dice.IntN(4) == 0) }

func (c *chatStory) check(t *testing.T) {
	// A last message queues behind anything that should not be sent.
	c.service.SetDown(false)
	c.opened++
	if !c.open(ruledIssues[0]) {
		t.Fatal("Belfry does not answer")
	}
	for _, box := range []string{"inbox", "done"} {
		lines := linesByTitle(t, c.API.As("carol"), box)
		for title, kind := range c.owed {
			want := 0
			if kind.box == box {
				want = 1
			}
			if len(lines[title]) != want {
				t.Errorf("%s has %d lines in carol's %s, want %d", title, len(lines[title]), box, want)
			}
		}
	}
	c.wantSent(t, "chat", func() []string {
		return model.Map(c.service.Messages(), func(m chattest.Message) string { return m.Text })
	})
	c.wantSent(t, "mail", func() []string {
		return model.Map(c.smtp.To("carol@example.com"), func(m smtptest.Mail) string { return m.Text })
	})
	t.Logf("%d issues acknowledged; %d chat messages, and %d cut off by a kill", len(c.owed), len(c.service.Messages()), c.cutOff.Load())
}

func (c *chatStory) wantSent(t *testing.T, channel string, messages func() []string) {
	t.Helper()
	var sent string
	wantNoneMissing(t, "carol's "+channel, func() (missing []string) {
		sent = strings.Join(messages(), "\n")
		for title, kind := range c.owed {
			if kind.isSent && !strings.Contains(sent, title) {
				missing = append(missing, title)
			}
		}
		return missing
	})
	if i := slices.IndexFunc(ruledIssues, func(kind ruledIssue) bool { return !kind.isSent && strings.Contains(sent, kind.label+"-") }); i >= 0 {
		t.Errorf("an issue with the label %s was sent by %s", ruledIssues[i].label, channel)
	}
}
