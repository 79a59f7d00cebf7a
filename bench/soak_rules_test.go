//go:build bench

package bench

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"belfry/e2e/rig"
)

// Each group has rules in three of its seats. Those in even seats watch the group's repository.
const (
	followerSeat = 1 // follows what has the label security
	tidySeat     = 2 // sends what has the label dependencies to Done
	chatSeat     = 5 // has a chat destination, which is spared that label
)

const (
	securityLabel     = "security"
	dependenciesLabel = "dependencies"
)

// soakChat answers as Mattermost does. It only counts, since what it kept would look like a leak of Belfry's.
type soakChat struct {
	*httptest.Server
	messages, requests, silenced atomic.Int64
}

func startSoakChat(t *testing.T) *soakChat {
	c := &soakChat{}
	c.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		c.messages.Add(1)
		if strings.Contains(string(body), "asked you to review") {
			c.requests.Add(1)
		}
		if strings.Contains(string(body), dependenciesLabel) {
			c.silenced.Add(1)
		}
		_, _ = io.WriteString(w, "ok")
	}))
	t.Cleanup(c.Close)
	return c
}

// hasChat leaves out those with hours, whose messages may be held until they are no longer true.
func hasChat(person int) bool { return person%groupSize == chatSeat && !hasHours(person) }

func (w *team) addRulesAndChat(person int, chat *soakChat) {
	api := w.api.As(sample(person))
	addRule := func(action, filter string) {
		api.Post("/api/user/rules", rig.JSON{"action": action, "filter": filter, "even_addressed": action != "follow"})
	}
	switch seat := person % groupSize; {
	case seat == followerSeat:
		addRule("follow", fmt.Sprintf("repo:acme/repo%d label:%s", person/groupSize, securityLabel))
	case seat == tidySeat:
		addRule("done", "label:"+dependenciesLabel)
	case hasChat(person):
		api.Post("/api/user/destinations", rig.JSON{"kind": "mattermost", "url": chat.URL + "/hooks/" + sample(person)})
		addRule("inbox_only", "label:"+dependenciesLabel)
	}
}

// checkRules looks at where a pull request has gone just after its opening.
func (w *team) checkRules(p *pull) {
	want := func(seat int, box string, isThere bool) {
		if seat == p.people[0] {
			return // Nobody is told of their own action.
		}
		login := sample(p.group*groupSize + seat)
		if w.hasLine(login, box, p.title()) != isThere {
			w.t.Fatalf("whether %q is in the %s of %s: want %t", p.title(), box, login, isThere)
		}
	}
	want(followerSeat, "inbox", p.label() == securityLabel)
	want(tidySeat, "done", p.label() == dependenciesLabel)
}

// hasLine looks among the newest lines of a box.
func (b *soakedBelfry) hasLine(login, box, title string) bool {
	type line struct{ Message string }
	var page struct{ Items []line }
	b.api.As(login).Get(inboxAPI + "?limit=3&box=" + box).Into(&page)
	return slices.ContainsFunc(page.Items, func(l line) bool { return strings.HasSuffix(l.Message, title) })
}
