//go:build bench

package bench

import (
	"cmp"
	"flag"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"belfry/db"
	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

var program = flag.String("program", "", "a binary to measure in place of this checkout's, such as an older build")

const (
	inboxAPI = "/api/user/notifications"

	waitingDeliveries = "deliveries INDEXED BY deliveries_due WHERE due_at IS NOT NULL"
	waitingWebhooks   = "webhook_deliveries WHERE due_at IS NOT NULL"
)

// belfrySide is the binary on a copy of the aged database. Its side is the new repository acme/api, which nobody watches.
type belfrySide struct {
	side
	*binary.Belfry
	file database
}

// startBelfry runs the binary with its default durability, allowed to reach the receivers.
func startBelfry(t *testing.T, env binary.Env, receivers ...*receiver) belfrySide {
	t.Helper()
	b := belfrySide{side: side{t: t}, Belfry: install(t, env, receivers...)}
	b.API = rig.NewClient(t, b.URL, copyAged(t, b.Env["BELFRY_DB"]))
	b.file = openDatabase(t, b.Env["BELFRY_DB"])
	b.serve()
	b.side = b.addRepo("api")
	b.awaitChores()
	return b
}

func install(t *testing.T, env binary.Env, receivers ...*receiver) *binary.Belfry {
	t.Helper()
	b := binary.New(t, env)
	b.Program = cmp.Or(*program, b.Program)
	var hosts []string
	for _, r := range receivers {
		hosts = append(hosts, r.Listener.Addr().String())
	}
	b.Env["WEBHOOK_ALLOWED_HOSTS"] = strings.Join(hosts, ",")
	b.Env["BELFRY_SECRET_KEY"] = "a sample key that is used only in benchmarks"
	return b
}

// serve starts a process. An error in its log fails the workload.
func (b belfrySide) serve() {
	b.t.Helper()
	b.Serve()
	process := b.Process
	b.t.Cleanup(func() {
		notePeak(b.t, process)
		for line := range strings.Lines(process.Log()) {
			if strings.Contains(line, "level=ERROR") {
				b.t.Errorf("Belfry logged %s", line)
				return
			}
		}
	})
}

func (b belfrySide) stop() {
	b.t.Helper()
	notePeak(b.t, b.Process)
	if code := b.Stop(); code != 0 {
		b.t.Fatalf("exit code %d after SIGTERM:\n%s", code, b.Log())
	}
}

// awaitChores waits for the pruning with which Belfry starts.
func (b belfrySide) awaitChores() {
	b.file.awaitNone("goqite WHERE queue = '" + string(db.ChoreQueue) + "'")
}

// offline stops Belfry while its tables are written to.
func (b belfrySide) offline(write func()) {
	b.t.Helper()
	b.stop()
	b.file.do("PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -524288")
	write()
	b.file.do("PRAGMA journal_mode = WAL; PRAGMA cache_size = -2000")
	b.serve()
	b.awaitChores()
}

func (b belfrySide) addRepo(name string) side {
	b.t.Helper()
	b.API.Post("/api/orgs/acme/repos", rig.JSON{"name": name})
	s := side{t: b.t, repo: b.API}
	s.repo.URL += "/api/repos/acme/" + name
	s.addHook = func(url string) {
		s.repo.Post("/hooks", rig.JSON{"url": url, "secret": secret, "events": []string{"comment:created"}})
	}
	rig.Must(b.t, s.openIssue())
	return s
}

// watchedRepo is a new repository that count people watch, from the first on.
func (b belfrySide) watchedRepo(name string, first, count int) side {
	repo := b.addRepo(name)
	b.forPeople(first, count, http.MethodPut, "/api/repos/acme/"+name+"/subscription", nil)
	return repo
}

func (b belfrySide) addPerson(login string) error {
	return succeed(b.API, http.MethodPost, "/api/admin/users", rig.JSON{"login": login, "email": login + "@example.com"})
}

// growTo adds sample people, whose inboxes are empty, until there are that many.
func (b belfrySide) growTo(people int) {
	repeat(b.t, people-agedPeople, 16, func(i int) error { return b.addPerson(sample(agedPeople + i)) })
}

// forPeople makes the same request as each of count people, from the first on.
func (b belfrySide) forPeople(first, count int, method, path string, body any) {
	b.t.Helper()
	repeat(b.t, count, 16, func(i int) error { return succeed(b.API.As(sample(first+i)), method, path, body) })
}

// signIn returns the cookie of a new session.
func (b belfrySide) signIn(login string) (http.Header, error) {
	browser := http.Client{Timeout: rig.Patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := browser.PostForm(b.URL+"/login", url.Values{"login": {login}, "password": {binary.Password}})
	if err != nil {
		return nil, err
	}
	cookie, _, _ := strings.Cut(answer.Header.Get("Set-Cookie"), ";")
	return http.Header{"Cookie": {cookie}}, finish(answer, http.StatusSeeOther)
}

// reader is someone new who is signed in.
type reader struct {
	login   string
	browser rig.Client
}

func (b belfrySide) newReader(login string) reader {
	b.t.Helper()
	b.CreateUser(login)
	session, err := b.signIn(login)
	rig.Must(b.t, err)
	return reader{login, rig.Client{T: b.t, URL: b.URL, Header: session}}
}

func (b belfrySide) wantBadge(login string, want int) {
	b.t.Helper()
	var inbox struct{ Unread int }
	if b.API.As(login).Get(inboxAPI).Into(&inbox); inbox.Unread != want {
		b.t.Fatalf("the badge of %s is %d, want %d", login, inbox.Unread, want)
	}
}
