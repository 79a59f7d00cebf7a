//go:build e2e

package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"belfry/e2e/browser"
)

// The page tests prove nothing unless a session can see a bad page.
func TestSessionSeesWhatIsWrongWithAPage(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'")
		switch r.URL.Path {
		case "/bad":
			fmt.Fprint(w, `<!doctype html><title>Bad</title><script>1</script><script src="/throw.js"></script><img src="/gone.png"><hr width="900">`)
		case "/throw.js":
			fmt.Fprint(w, `console.error("logged"); throw new Error("thrown")`)
		case "/form":
			fmt.Fprintf(w, `<!doctype html><html lang="en"><title>Form</title><form><label>Name <input name="q" value="old"></label><button>Send</button></form>got %d`, len(r.FormValue("q")))
		default:
			http.NotFound(w, r)
		}
	}))
	defer site.Close()
	chromium := browser.Start(t)

	s := chromium.Session(t, site.URL, browser.Options{Width: browser.Phone})
	s.Go("/bad")
	found := strings.Join(append(s.Axe(), s.TakeFaults()...), "\n")
	for _, want := range []string{"Content Security Policy", "logged", "thrown", "gone.png answered 404", "image-alt"} {
		if !strings.Contains(found, want) {
			t.Errorf("%q is not among the faults:\n%s", want, found)
		}
	}
	if !s.ScrollsSideways() {
		t.Error("a 900 px rule fits a phone")
	}

	s = chromium.Session(t, site.URL, browser.Options{NoScript: true})
	s.Go("/bad")
	if found := strings.Join(s.TakeFaults(), "\n"); strings.Contains(found, "thrown") {
		t.Errorf("a script ran with scripts off: %s", found)
	}
	s.Go("/form")
	s.TakeFaults()
	s.Fill("[name=q]", "alice")
	s.Follow(browser.Button("Send"))
	s.WaitText("got 5")
	s.Audit()
}
