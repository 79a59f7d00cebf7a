//go:build bench

package bench

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"

	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

// A page whose socket is up polls a third as often. These tabs keep the socket and the fast poll both.
const pollEvery = 10 * time.Second

var tabCount = flag.Int("tabs", 2000, "how many tabs TestOpenTabs opens")

// signIn makes an account and returns the cookie of its session.
func (b belfrySide) signIn(login string) (http.Header, error) {
	account := rig.JSON{"login": login, "email": login + "@example.com", "password": binary.Password}
	if err := succeed(b.API, http.MethodPost, "/api/admin/users", account); err != nil {
		return nil, err
	}
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := browser.PostForm(b.URL+"/login", url.Values{"login": {login}, "password": {binary.Password}})
	if err != nil {
		return nil, err
	}
	cookie, _, _ := strings.Cut(answer.Header.Get("Set-Cookie"), ";")
	return http.Header{"Cookie": {cookie}}, answer.Body.Close()
}

// keepTab is one open page until ctx ends.
func keepTab(ctx context.Context, browser *http.Client, session http.Header, address string, polls *counter) error {
	socket, _, err := websocket.Dial(ctx, address+"/socket", &websocket.DialOptions{HTTPHeader: session}) //nolint:bodyclose // Dial sees to that
	if err != nil {
		return err
	}
	nudged := make(chan struct{}, 1)
	go func() {
		for _, _, err := socket.Read(ctx); err == nil; _, _, err = socket.Read(ctx) { // the end of ctx closes it
			select {
			case nudged <- struct{}{}:
			default:
			}
		}
	}()
	for {
		request, err := http.NewRequest(http.MethodGet, address+"?comments=0", nil)
		if err != nil {
			return err
		}
		request.Header = session
		answer, err := browser.Do(request)
		if err != nil {
			return err
		}
		_, _ = io.Copy(io.Discard, answer.Body)
		if answer.Body.Close(); answer.StatusCode != http.StatusOK {
			return fmt.Errorf("a poll: %s", answer.Status)
		}
		polls.add()
		select {
		case <-time.After(pollEvery):
		case <-nudged:
		case <-ctx.Done():
			return nil
		}
	}
}

// openTabs opens ten tabs for each person, five to a thread, over one period of the poll.
// A person's tabs share a connection, as in a browser.
func (b belfrySide) openTabs(t *testing.T, count int) *counter {
	sessions := make([]http.Header, count/10)
	t.Logf("signing in %d people", len(sessions))
	repeat(t, len(sessions), 2, func(i int) (err error) {
		sessions[i], err = b.signIn(sample(i))
		return err
	})
	read := b.addRepo(t, "read")
	read.addWatchers(min(len(sessions), 20))
	repeat(t, count/5, 8, func(int) error { return read.openIssue() })

	browsers := make([]http.Client, len(sessions))
	for i := range browsers {
		browsers[i].Transport = &http.Transport{MaxIdleConnsPerHost: 1}
	}
	ctx, closeTabs := context.WithCancel(context.Background())
	var tabs errgroup.Group
	t.Cleanup(func() {
		closeTabs()
		rig.Must(t, tabs.Wait())
	})
	polls, began := newCounter(), time.Now()
	for i := range count {
		time.Sleep(time.Until(began.Add(pollEvery / time.Duration(count) * time.Duration(i))))
		person, address := i%len(sessions), fmt.Sprintf("%s/acme/read/issues/%d/live", b.URL, 1+i/5)
		tabs.Go(func() error { return keepTab(ctx, &browsers[person], sessions[person], address, polls) })
	}
	return polls
}

func TestOpenTabs(t *testing.T) {
	r := healthyReceiver(t)
	quiet, busy := startBelfry(t, nil, r), startBelfry(t, nil, r)
	quiet.addHook(r.URL)
	busy.addHook(r.URL)
	alone := quiet.medianLatency(r)
	polls := busy.openTabs(t, *tabCount)

	// The version changes whenever another connection commits.
	file := openDatabase(t, busy.Env["BELFRY_DB"])
	version := file.number("PRAGMA data_version")
	polls.until(t, *tabCount, func() {})
	writes, isUnchanged := "none", file.number("PRAGMA data_version") == version
	if !isUnchanged {
		writes = "some"
	}
	report(row{fmt.Sprint(*tabCount, " open tabs, each polling once: database writes"), writes, "", "", "none", isUnchanged})
	reportCost("request to webhook arrival while they poll", busy.medianLatency(r), "alone", alone, 2)
	busy.reportMemory(fmt.Sprint(*tabCount, " open tabs"), "")
}
