// Package browser drives Chromium. A session fails its test on a script error, a violation of the
// content security policy, or an asset that does not load.
package browser

import (
	"cmp"
	"context"
	"os"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"belfry/e2e/rig"
)

// Browser is one Chromium process. The end of the test closes it.
type Browser struct {
	ctx context.Context
}

// Start runs a headless Chromium.
func Start(t testing.TB) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(rig.Chromium(t)),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		// Back then loads a page anew and restores its fields, which is the case that can go wrong.
		chromedp.Flag("disable-back-forward-cache", true),
		// Only loopback resolves, so that no link in a page can lead off the machine.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(release)
	ctx, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	rig.Must(t, chromedp.Do(ctx))
	return &Browser{ctx: ctx}
}

// Screen widths, in CSS pixels.
const (
	Desktop = 1280
	Phone   = 360
)

// Options describe a session. The zero value is a light desktop in UTC with scripts on.
type Options struct {
	NoScript bool
	Dark     bool
	Width    int
	Zone     string
	// SharedProfile uses the browser's own profile and cookies. A session is otherwise
	// incognito, where Chromium has no push and no notifications.
	SharedProfile bool
}

// Session is one person's tab, with cookies of its own.
type Session struct {
	t testing.TB
	// Ctx is the tab, for chromedp calls that have no method here.
	Ctx       context.Context
	base      string
	noScript  bool
	faults    *faults
	lastClick point
}

// Session opens a tab for the site at base.
func (b *Browser) Session(t testing.TB, base string, o Options) *Session {
	t.Helper()
	s := &Session{t: t, base: base, noScript: o.NoScript, faults: &faults{base: base}}
	options := []chromedp.ContextOption{chromedp.WithListener(s.faults.listen)}
	if !o.SharedProfile {
		options = append(options, chromedp.WithNewBrowserContext())
	}
	var cancel context.CancelFunc
	s.Ctx, cancel = chromedp.NewContext(b.ctx, options...)
	t.Cleanup(func() {
		cancel()
		for _, fault := range s.TakeFaults() {
			t.Errorf("in the browser: %s", fault)
		}
	})
	// The first call opens the tab, which lives as long as that call's context: it can have no timeout.
	rig.Must(t, chromedp.Do(s.Ctx))

	s.allowScripts(!o.NoScript)
	s.SetDark(o.Dark)
	s.SetWidth(cmp.Or(o.Width, Desktop))
	_, err := chromedp.Call(s.Ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: cmp.Or(o.Zone, "UTC")})
	rig.Must(t, err)
	return s
}

// SetDark chooses the colour scheme. Motion is reduced, so that no check sees a colour half way.
func (s *Session) SetDark(dark bool) {
	s.t.Helper()
	scheme := "light"
	if dark {
		scheme = "dark"
	}
	_, err := chromedp.Call(s.Ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme},
		{Name: "prefers-reduced-motion", Value: "reduce"},
	}})
	rig.Must(s.t, err)
}

// SetWidth resizes the viewport.
func (s *Session) SetWidth(width int) {
	s.t.Helper()
	s.Do("resize", chromedp.EmulateViewport(int64(width), 800))
}

func (s *Session) allowScripts(on bool) {
	s.t.Helper()
	_, err := chromedp.Call(s.Ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !on})
	rig.Must(s.t, err)
}

// Do runs chromedp steps, and fails the test, naming what, if they fail or take too long.
func (s *Session) Do(what string, steps ...chromedp.Action[chromedp.Void]) {
	s.t.Helper()
	run(s, what, chromedp.Steps(steps...))
}

func run[T any](s *Session, what string, action chromedp.Action[T]) T {
	s.t.Helper()
	result, err := try(s, action)
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", what, err, s.describe())
	}
	return result
}

func try[T any](s *Session, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(s.Ctx, rig.Patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// describe says what the tab shows, for a failure's message.
func (s *Session) describe() string {
	page, err := try(s, chromedp.Evaluate[string](`"at " + location.href + ":\n" + document.body.innerText.slice(0, 2000)`))
	if err != nil {
		return "the page cannot be read: " + err.Error()
	}
	return page
}
