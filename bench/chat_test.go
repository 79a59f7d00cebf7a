//go:build bench

package bench

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest/loopback"
	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

// chatServers are a Mattermost that takes every message, one that hangs, and an address that refuses connections.
type chatServers struct {
	taken                      *counter
	healthy, hanging, refusing string // host:port
}

func startChatServers(t *testing.T) chatServers {
	taken := newCounter()
	healthy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		taken.add()
		_, _ = io.WriteString(w, "ok")
	}))
	t.Cleanup(healthy.Close)
	return chatServers{taken, healthy.Listener.Addr().String(), hangingReceiver(t).Listener.Addr().String(), loopback.FreeAddr(t)}
}

func (s chatServers) env() binary.Env {
	return binary.Env{"CHAT_ALLOWED_HOSTS": strings.Join([]string{s.healthy, s.hanging, s.refusing}, ",")}
}

func (b belfrySide) addDestinations(first, count int, host string) {
	b.forPeople(first, count, http.MethodPost, "/api/user/destinations", rig.JSON{"kind": "mattermost", "url": "http://" + host + "/hooks/sample"})
}

func (b belfrySide) wantIssuesInChat(first, count int) {
	b.forPeople(first, count, http.MethodPut, inboxAPI+"/preferences", rig.JSON{"event": "issue:opened", "channel": "chat", "mode": "immediate"})
}

func (s side) timeNewIssue() time.Duration {
	time.Sleep(longRest)
	return timed(func() { rig.Must(s.t, s.openIssue()) })
}

func TestChat(t *testing.T) {
	servers := startChatServers(t)
	troubled, quiet := startBelfry(t, servers.env()), startBelfry(t, servers.env())
	servers.measureBesideDead(troubled, quiet)
	troubled.Kill()
	servers.measureFanOut(quiet)
}

func (s chatServers) measureFanOut(b belfrySide) {
	const watchers = agedPeople / 2
	plain, chatty := b.watchedRepo("plain", 0, watchers), b.watchedRepo("chatty", watchers, watchers)
	b.addDestinations(watchers, watchers, s.healthy)
	with, without := alternate(21, chatty.timeNewIssue, plain.timeNewIssue)
	fanOutSection.report("an issue for 1,000 watchers with a destination each, which is off for it", cost(with, "without destinations", without), atMost(2))

	b.wantIssuesInChat(watchers, watchers)
	var arrivals []time.Duration
	with, without = alternate(9, func() (took time.Duration) {
		arrivals = append(arrivals, s.taken.until(b.t, watchers, func() { took = chatty.timeNewIssue() })-longRest)
		return took
	}, plain.timeNewIssue)
	fanOutSection.report("the same when each is sent a message", cost(with, "without destinations", without), noGoal)
	fanOutSection.report("until all 1,000 messages have arrived", cost(middle(arrivals[1:]), "the request", with), noGoal)
}

func (s chatServers) measureBesideDead(troubled, quiet belfrySide) {
	const dead, waiting = 200, 500
	troubled.addDestinations(1, dead/2, s.refusing)
	troubled.addDestinations(1+dead/2, dead/2, s.hanging)
	troubled.wantIssuesInChat(1, dead)
	repo := troubled.watchedRepo("unheard", 1, dead)
	repeat(troubled.t, waiting, 16, func(int) error { return repo.openIssue() })
	troubled.file.want("deliveries WHERE destination_id IS NOT NULL AND due_at IS NOT NULL", dead*waiting)

	// Each run lasts long enough for the servers that hang to time out, and for the others to be probed.
	troubled.addDestinations(0, 1, s.healthy)
	quiet.addDestinations(0, 1, s.healthy)
	var slowest, slowestAlone time.Duration
	beside, alone := alternate(101, s.assignment(troubled, &slowest), s.assignment(quiet, &slowestAlone))
	fanOutSection.report("a chat message beside 200 dead destinations with 500 waiting each", cost(beside, "none dead", alone), atMost(1.2))
	fanOutSection.report("the slowest of 101", cost(slowest, "none dead", slowestAlone), noGoal)

	// News for a dead destination must not keep its lane busy either.
	quietRepo := quiet.watchedRepo("unheard", 1, dead)
	beside, alone = alternate(21, s.assignmentAfterNews(troubled, repo), s.assignmentAfterNews(quiet, quietRepo))
	fanOutSection.report("the same just after an issue for those 200", cost(beside, "200 without destinations", alone), noGoal)
}

func (s chatServers) assignmentAfterNews(b belfrySide, repo side) func() time.Duration {
	return func() time.Duration {
		repo.timeNewIssue()
		return s.timeAssignment(b)
	}
}

// assignment keeps to Mattermost's rate limit, and notes its slowest time.
func (s chatServers) assignment(b belfrySide, slowest *time.Duration) func() time.Duration {
	return func() time.Duration {
		time.Sleep(100 * time.Millisecond)
		took := s.timeAssignment(b)
		*slowest = max(*slowest, took)
		return took
	}
}

// timeAssignment assigns a new issue to the first person, and waits until their message has arrived.
func (s chatServers) timeAssignment(b belfrySide) time.Duration {
	return s.taken.until(b.t, 1, func() { b.repo.Post("/issues", rig.JSON{"title": "A sample issue", "assignees": []string{sample(0)}}) })
}
