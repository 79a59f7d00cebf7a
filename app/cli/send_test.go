package cli_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"belfry/app/apptest"
	"belfry/app/cli"
)

// sendScript is a CI job with a token of alice's in its environment.
type sendScript struct {
	app   *apptest.App
	env   []string
	stdin string
}

func newSendScript(t *testing.T) sendScript {
	app := apptest.New(t)
	alice, err := app.Hub.User(t.Context(), "alice")
	app.Must(err)
	token, err := app.Hub.CreateToken(t.Context(), alice, "ci")
	app.Must(err)
	return sendScript{app: app, env: []string{"BELFRY_URL= " + app.URL + "/ ", "BELFRY_TOKEN=" + token.Secret + "\n"}}
}

func (s sendScript) want(code int, output string, args ...string) {
	s.app.T.Helper()
	var out strings.Builder
	got := cli.Run(s.app.T.Context(), cli.Process{
		Args: append([]string{"send"}, args...), Environ: s.env, Stdin: strings.NewReader(s.stdin), Stdout: &out, Stderr: &out,
	})
	if got != code || !strings.Contains(out.String(), output) || strings.Contains(out.String(), "belfry_") {
		s.app.T.Fatalf("send %q: want exit %d with %q and no token, got %d with %q", args, code, output, got, out.String())
	}
}

func TestSendPostsIssuesCommentsAndStatuses(t *testing.T) {
	t.Parallel()
	ci := newSendScript(t)
	app := ci.app

	ci.stdin = "The log says:\r\n@carol broke it \xff\n"
	ci.want(0, app.URL+"/acme/api/issues/1\n", "issue", "acme/api", "Nightly failed", "--body", "-", "--assignee", "bob")
	app.WantInbox("bob", "alice assigned you #1: Nightly failed")
	app.WantInbox("carol", "alice opened issue #1: Nightly failed")

	ci.want(0, "/acme/api/issues/1", "comment", "ACME/api#1", "-")
	app.WantInbox("carol", "alice mentioned you in #1: Nightly failed")

	pull := app.As("bob").OpenPull("Mend it")
	ci.want(0, pull.URL, "comment", app.URL+pull.URL+"#top", "Deployed")
	ci.want(0, "", "status", "acme/api", apptest.HeadSHA, "FAILURE", "--context", "ci/test")
	app.WantInbox("bob", "ci/test failed on #2: Mend it", "alice commented on #1: Nightly failed")
}

func TestSendWithAKeyPostsOnce(t *testing.T) {
	t.Parallel()
	ci := newSendScript(t)
	for range 2 {
		ci.want(0, "/issues/1\n", "issue", "acme/api", "Nightly failed", "--idempotency-key", "run-7")
	}
	ci.want(1, "Idempotency-Key", "issue", "acme/api", "Another", "--idempotency-key", "run-7")
	ci.want(0, "/issues/2\n", "issue", "acme/api", "Nightly failed")
}

func TestSendRetriesALostAnswerWithoutPostingTwice(t *testing.T) {
	t.Parallel()
	ci := newSendScript(t)
	target, err := url.Parse(ci.app.URL)
	ci.app.Must(err)
	var calls atomic.Int32
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(r *http.Response) error {
		if calls.Add(1) == 1 {
			r.StatusCode = http.StatusBadGateway
		}
		return nil
	}
	gateway := httptest.NewServer(proxy)
	defer gateway.Close()

	ci.want(0, "/issues/1\n", "issue", "acme/api", "Nightly failed", "--url", gateway.URL)
	if calls.Load() != 2 {
		t.Fatalf("want 2 attempts, got %d", calls.Load())
	}
}

func TestSendSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	ci := newSendScript(t)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch first, _, _ := strings.Cut(r.URL.Path[1:], "/"); first {
		case "moved":
			http.Redirect(w, r, "/elsewhere", http.StatusMovedPermanently)
		case "slow":
			_, _ = io.Copy(io.Discard, r.Body) // or the server would not notice the caller leave
			<-r.Context().Done()
		case "down":
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer other.Close()

	ci.want(1, "the token is not valid", "issue", "acme/api", "x", "--token", "wrong")
	ci.want(1, "repository not found", "issue", "acme/nope", "x")
	ci.want(1, "title: is required", "issue", "acme/api", " ")
	ci.want(1, "state: must be one of", "status", "acme/api", "abc", "red")
	ci.want(1, "redirects to /elsewhere", "issue", "acme/api", "x", "--url", other.URL+"/moved")
	ci.want(1, "not as Belfry does", "issue", "acme/api", "x", "--url", other.URL)
	ci.want(2, "repo: must be", "issue", "api", "x")
	ci.want(2, "sha: is required", "status", "acme/api", "", "success")
	ci.want(2, "acme/api#12", "comment", "12", "x")
	ci.want(2, "of the Belfry at", "comment", "https://forge.example/acme/api/pull/1", "x")
	ci.want(3, "503", "issue", "acme/api", "x", "--url", other.URL+"/down", "--retries", "0")
	ci.want(3, "cannot be reached", "issue", "acme/api", "x", "--url", other.URL+"/slow", "--retries", "0", "--timeout", "50ms")

	ci.stdin = strings.Repeat("x", 2<<20)
	ci.want(1, "limit of 262144", "issue", "acme/api", "x", "--body", "-")
	ci.env = nil
	ci.want(2, "BELFRY_URL", "issue", "acme/api", "x")
	ci.want(2, "BELFRY_TOKEN", "issue", "acme/api", "x", "--url", ci.app.URL)
}
