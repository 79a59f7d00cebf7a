//go:build bench

package bench

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"

	"belfry/e2e/rig"
)

// A page whose socket is up polls a third as often. These tabs keep the socket and the fast poll both.
const pollEvery = 10 * time.Second

var tabCount = flag.Int("tabs", 5000, "how many tabs TestOpenTabs opens")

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
		if err := finish(answer, http.StatusOK); err != nil {
			return err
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
	read := b.watchedRepo("read", 0, 20)
	repeat(t, count/5, 8, func(int) error { return read.openIssue() })

	browsers := make([]http.Client, len(sessions))
	for i := range browsers {
		browsers[i] = http.Client{Timeout: rig.Patience, Transport: &http.Transport{MaxIdleConnsPerHost: 1}}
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
	b := startBelfry(t, nil, r)
	b.addHook(r.URL)
	alone := median(101, b.latency(r))
	polls, tabs := b.openTabs(t, *tabCount), fmt.Sprint(*tabCount, " open tabs")

	// The version changes whenever another connection commits.
	version := b.file.number("PRAGMA data_version")
	usedBefore := usageOf(t, b.PID()).processorTime
	took := polls.until(t, *tabCount, func() {})
	used := usageOf(t, b.PID()).processorTime - usedBefore
	strainSection.report(tabs+": processor time for each poll",
		duration(used/time.Duration(*tabCount), fmt.Sprintf("%.0f%% of one core in all", 100*used.Seconds()/took.Seconds())), noGoal)
	writes := figure{belfry: "none"}
	if b.file.number("PRAGMA data_version") != version {
		writes = figure{belfry: "some", value: 1}
	}
	strainSection.report(tabs+", each polling once: database writes", writes, atMost(none))
	strainSection.report("request to webhook arrival while they poll", cost(median(101, b.latency(r)), "alone", alone), atMost(2))
	strainSection.report("peak memory: "+tabs, b.peakMemory(""), tabsMemoryGoal)
}
