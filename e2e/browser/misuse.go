package browser

import (
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"belfry/e2e/rig"
)

// SetLatency makes every request of the tab take at least that long.
func (s *Session) SetLatency(latency time.Duration) {
	s.t.Helper()
	s.setNetwork(network.Conditions{Latency: float64(latency.Milliseconds())})
}

// SetOffline cuts the tab's network, or restores it.
func (s *Session) SetOffline(offline bool) {
	s.t.Helper()
	s.setNetwork(network.Conditions{Offline: offline})
}

func (s *Session) setNetwork(conditions network.Conditions) {
	s.t.Helper()
	const unlimited = -1
	conditions.DownloadThroughput, conditions.UploadThroughput = unlimited, unlimited
	_, err := chromedp.Call(s.Ctx, network.EmulateNetworkConditionsByRule,
		network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: []*network.Conditions{&conditions}})
	rig.Must(s.t, err)
}

// DoubleClick clicks the first visible match, and after a pause whatever is in its place then.
func (s *Session) DoubleClick(selector string, pause time.Duration) {
	s.t.Helper()
	at := s.aim(selector)
	s.Do("double-click "+selector,
		chromedp.MouseClickXY(at.X, at.Y), chromedp.Sleep(pause), chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(2)))
}

// WaitIdle waits until no form of the page is on its way.
func (s *Session) WaitIdle() {
	s.t.Helper()
	s.WaitUntil(`!document.querySelector("form.htmx-request, [aria-busy]")`)
}

// Back presses the browser's Back button, and waits for the page.
func (s *Session) Back() {
	s.t.Helper()
	from := s.URL()
	_, _ = try(s, chromedp.Evaluate[bool](`!history.back()`)) // The page can be gone before it answers. The wait below shows whether it worked.
	rig.Eventually(s.t, "the page before "+from, func() bool {
		at, err := try(s, chromedp.Evaluate[string](`document.readyState == "complete" ? location.href : ""`))
		return err == nil && at != "" && at != from
	})
}

// Reload presses the browser's Reload button, and returns the status of the page.
func (s *Session) Reload() int {
	s.t.Helper()
	return s.load("reload", chromedp.Reload())
}
