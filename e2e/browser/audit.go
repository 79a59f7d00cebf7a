package browser

import (
	"os"
	"path/filepath"

	"belfry/e2e/rig"
)

// Axe returns the serious and critical faults that axe-core finds on the page as it is now.
func (s *Session) Axe() []string {
	s.t.Helper()
	if s.noScript {
		// axe-core needs timers. The page's own scripts were skipped at load and stay so.
		s.allowScripts(true)
		defer s.allowScripts(false)
	}
	if !Eval[bool](s, `"axe" in window`) {
		source, err := os.ReadFile(filepath.Join(rig.NodeModules(s.t), "axe-core", "axe.min.js"))
		rig.Must(s.t, err)
		Eval[bool](s, string(source)+";true")
	}
	// With preload, axe-core would fetch the stylesheets and could itself break the page's policy.
	return Eval[[]string](s, `axe.run({preload: false, resultTypes: ["violations"]}).then(r => r.violations
		.filter(v => v.impact == "serious" || v.impact == "critical")
		.flatMap(v => v.nodes.map(n => v.id + " at " + n.target + ": " + n.failureSummary)))`)
}

// ScrollsSideways reports whether the page is wider than the viewport.
func (s *Session) ScrollsSideways() bool {
	s.t.Helper()
	return Eval[bool](s, `document.documentElement.scrollWidth > document.documentElement.clientWidth`)
}

// Audit fails the test if the page has a serious accessibility fault or scrolls sideways, on a dark
// phone or a light desktop. It leaves the session as a light desktop.
func (s *Session) Audit() {
	s.t.Helper()
	for _, look := range []Options{{Width: Phone, Dark: true}, {Width: Desktop}} {
		s.SetWidth(look.Width)
		s.SetDark(look.Dark)
		for _, fault := range s.Axe() {
			s.t.Errorf("%s at %d px, dark %t: %s", s.URL(), look.Width, look.Dark, fault)
		}
		if s.ScrollsSideways() {
			s.t.Errorf("%s scrolls sideways at %d px", s.URL(), look.Width)
		}
	}
}
