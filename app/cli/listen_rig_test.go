package cli_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/cli"
)

// laptop is someone's machine, with a receiver that Belfry's guard would not let it reach.
type laptop struct {
	*apptest.App
	receiver *hooktest.Receiver
	env      []string
	revoke   func()
}

func newLaptop(app *apptest.App, login string) *laptop {
	ctx := app.T.Context()
	user, err := app.Hub.User(ctx, login)
	app.Must(err)
	token, err := app.Hub.CreateToken(ctx, user, "laptop")
	app.Must(err)
	return &laptop{
		App: app, receiver: hooktest.New(app.T), env: []string{"BELFRY_URL=" + app.URL, "BELFRY_TOKEN=" + token.Secret},
		revoke: func() { app.Must(app.Hub.RevokeToken(ctx, user, token.ID)) },
	}
}

// behindProxy has the laptop reach Belfry through a proxy, which passes a request on when intercept calls next.
func (l *laptop) behindProxy(intercept func(w http.ResponseWriter, r *http.Request, next http.Handler)) {
	target, err := url.Parse(l.URL)
	l.Must(err)
	next := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { intercept(w, r, next) }))
	l.T.Cleanup(proxy.Close)
	l.env = append(l.env, "BELFRY_URL="+proxy.URL)
}

// terminal is one `belfry listen`, and all that it has printed.
type terminal struct {
	t         testing.TB
	interrupt context.CancelFunc
	exited    chan struct{}
	code      int

	mu   sync.Mutex
	text strings.Builder
}

func (l *laptop) run(args ...string) *terminal {
	ctx, cancel := context.WithCancel(context.Background())
	term := &terminal{t: l.T, interrupt: cancel, exited: make(chan struct{})}
	process := cli.Process{Args: append([]string{"listen"}, args...), Environ: l.env, Stdout: term, Stderr: term}
	go func() {
		defer close(term.exited)
		term.code = cli.Run(ctx, process)
	}()
	l.T.Cleanup(func() {
		cancel()
		<-term.exited
	})
	return term
}

// listen forwards acme/api to the receiver, and returns once the listener is there.
func (l *laptop) listen(flags ...string) *terminal {
	l.T.Helper()
	return l.run(append([]string{"acme/api", "--to", l.receiver.URL + "/hook"}, flags...)...).await("Log: ")
}

func (term *terminal) Write(text []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.text.Write(text)
}

func (term *terminal) String() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.text.String()
}

func (term *terminal) until(what string, done func() bool) {
	term.t.Helper()
	for began := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			term.t.Fatalf("still waiting for %s, after:\n%.3000s", what, term)
		}
	}
}

func (term *terminal) await(text string) *terminal {
	term.t.Helper()
	term.until(text, func() bool { return strings.Contains(term.String(), text) })
	return term
}

func (term *terminal) wantExit(code int, text string) {
	term.t.Helper()
	select {
	case <-term.exited:
	case <-time.After(time.Minute):
		term.t.Fatalf("want exit %d with %q, but it still runs:\n%s", code, text, term)
	}
	if term.code != code || !strings.Contains(term.String(), text) || strings.Contains(term.String(), "belfry_") {
		term.t.Fatalf("want exit %d with %q and no token, got %d with:\n%s", code, text, term.code, term)
	}
}

func (term *terminal) stop() {
	term.t.Helper()
	term.interrupt()
	term.wantExit(0, "Stopped")
}

func (term *terminal) secret() string { return apptest.Find(term.t, term.String(), `Secret: (\S+)`) }

// api is the listener's path in the API.
func (term *terminal) api() string {
	return "/api/hooks/" + apptest.Find(term.t, term.String(), `/webhooks/(\d+)`)
}

// awaitAnswer waits until a path of the API says a text to root.
func (l *laptop) awaitAnswer(term *terminal, path, text string) apptest.Response {
	l.T.Helper()
	var answer apptest.Response
	term.until(path+" to say "+text, func() bool {
		answer = l.Admin().Get(path)
		return answer.Says(text)
	})
	return answer
}

func (l *laptop) awaitNonePending(term *terminal) {
	l.T.Helper()
	l.awaitAnswer(term, term.api()+"/deliveries?status=pending", `"items":[]`)
}

// latestDelivery is the newest row of the log, with its attempts.
func (l *laptop) latestDelivery(term *terminal) apptest.Response {
	l.T.Helper()
	log := term.api() + "/deliveries"
	return l.Admin().Get(log + "/" + l.Admin().Get(log).Find(`"id":"(dlv_\w+)"`))
}
