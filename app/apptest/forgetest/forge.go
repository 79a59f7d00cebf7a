package forgetest

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"belfry/app/model"
)

// Token is the API token that every Forge accepts.
const Token = "sample-forge-token"

// Kinds lists the forges, for tests that hold for all of them.
var Kinds = []model.ForgeKind{model.GitHub, model.Gitea, model.GitLab}

// object is a JSON object written in place.
type object = map[string]any

// Forge is a running server. The end of the test stops it.
type Forge struct {
	Kind model.ForgeKind
	URL  string
	// BeforeEach, if set, runs before everything that is done on the forge and may send a webhook.
	BeforeEach func()

	t       testing.TB
	now     func() time.Time
	dialect dialect
	mux     *http.ServeMux

	mu        sync.Mutex
	chosenID  int64
	lastID    int64
	people    map[string]int64
	orgs      []*Org
	repos     []*Repo
	hooks     []*hook
	faults    map[string]Fault
	only      string
	calls     []string
	hangs     []*interceptor
	expiresAt time.Time
	captured  *[]Delivery // nil while webhooks are sent
	signIn    signIn

	accounts           map[string]*Account
	ownTokens          map[string]*OwnToken // by their secrets
	caller             *OwnToken            // that of the request being served, if it carries one
	lastNotificationID int64
	pollInterval       time.Duration
	hasRealPages       bool

	replyPlans []replyPlan
	due        []Delivery // the webhooks of the request being served
	oldVersion string

	refusesLocalHooks bool
	lackedEvents      []string

	heldDiffs map[*Thread]diff // nil unless they are held
	quota     quota
	hourly    window
	listLimit window
	counted   int
}

// New starts a forge whose clock is now.
func New(t testing.TB, kind model.ForgeKind, now func() time.Time) *Forge {
	f := &Forge{Kind: kind, t: t, now: now, mux: http.NewServeMux(), lastID: 100, people: map[string]int64{}, faults: map[string]Fault{}}
	f.accounts, f.ownTokens, f.lastNotificationID = map[string]*Account{}, map[string]*OwnToken{}, 9_000_000
	f.dialect = dialectOf(kind, f)
	f.dialect.routes()
	server := httptest.NewServer(http.HandlerFunc(f.serve))
	t.Cleanup(server.Close)
	f.URL = server.URL
	return f
}

func (f *Forge) serve(w http.ResponseWriter, r *http.Request) {
	writes := isReply(r)
	i := f.arrive(r, writes)
	if i != nil && i.holdsAnswer {
		answer := httptest.NewRecorder()
		f.route(answer, r)
		i.run(r)
		replay(w, answer)
		return
	}
	if i != nil {
		i.run(r)
	}
	if writes {
		f.serveReply(w, r)
	} else {
		f.route(w, r)
	}
}

// route answers a request, and gives the webhooks that follow from it.
func (f *Forge) route(w http.ResponseWriter, r *http.Request) []Delivery {
	defer f.lock()()
	f.due = nil
	f.meter(w, r)
	return f.due
}

func (f *Forge) dispatch(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Date", f.now().UTC().Format(http.TimeFormat))
	w.Header().Set("Content-Type", "application/json")
	f.tellQuota(w.Header())
	if f.only != "" && !strings.Contains(r.URL.Path, f.only) {
		f.fail(w, NotFound)
		return
	}
	for part, fault := range f.faults {
		if strings.Contains(r.URL.RequestURI()+"$", part) {
			f.fail(w, fault)
			return
		}
	}
	if token := f.ownTokenOf(r); token != nil {
		f.serveOwn(w, r, token)
		return
	}
	if strings.HasPrefix(r.URL.Path, "/api/") && f.bearer(r) == "" && (r.Header.Get("Authorization") != "Bearer "+Token || f.hasPassed(f.expiresAt)) {
		f.fail(w, Unauthorized)
		return
	}
	f.mux.ServeHTTP(w, r)
}

func (f *Forge) lock() (unlock func()) {
	f.mu.Lock()
	return f.mu.Unlock
}

// NumberNext chooses the id of the next thing that is made.
func (f *Forge) NumberNext(id int64) {
	defer f.lock()()
	f.chosenID = id
}

func (f *Forge) nextID() int64 {
	if id := f.chosenID; id != 0 {
		f.chosenID = 0
		return id
	}
	f.lastID++
	return f.lastID
}

// second is the time as a forge gives it.
func (f *Forge) second() time.Time { return f.now().UTC().Truncate(time.Second) }

// ID is the number of an account, which exists from its first mention.
func (f *Forge) ID(login string) int64 {
	defer f.lock()()
	return f.id(login)
}

func (f *Forge) id(login string) int64 {
	if f.people[login] == 0 {
		f.people[login] = f.nextID()
	}
	return f.people[login]
}

// ExpireToken sets the end of Token's life.
func (f *Forge) ExpireToken(at time.Time) {
	defer f.lock()()
	f.expiresAt = at
}

// Calls counts the requests so far whose method and address contain part.
func (f *Forge) Calls(part string) int {
	defer f.lock()()
	return len(filter(f.calls, func(call string) bool { return strings.Contains(call, part) }))
}

// ForgetRequests empties the lists behind Calls and Account.Requests, which would fill the memory of a long run.
func (f *Forge) ForgetRequests() {
	defer f.lock()()
	f.calls = nil
	for _, a := range f.accounts {
		a.calls = nil
	}
}

// Fault is a way to refuse a request.
type Fault int

// The faults, by their usual statuses.
const (
	Unauthorized Fault = http.StatusUnauthorized
	Forbidden    Fault = http.StatusForbidden
	NotFound     Fault = http.StatusNotFound
	RateLimit    Fault = http.StatusTooManyRequests
	ServerError  Fault = http.StatusInternalServerError
	Maintenance  Fault = -http.StatusServiceUnavailable // says when to come back, which a plain 503 does not
	ListLimit    Fault = -http.StatusTooManyRequests    // GitLab's limit on one kind of request, which lasts a minute
)

// RateLimitLasts is how long a RateLimit or Maintenance asks the caller to wait.
const RateLimitLasts = 40 * time.Minute

// Fail refuses every request whose path and query contain part, until Mend. A $ stands for their end.
func (f *Forge) Fail(part string, fault Fault) {
	defer f.lock()()
	f.faults[part] = fault
}

// KnowOnly answers 404 to every request whose path lacks part, until Mend.
func (f *Forge) KnowOnly(part string) {
	defer f.lock()()
	f.only = part
}

// RenameAccount gives an account another login, without a word.
func (f *Forge) RenameAccount(login, to string) {
	defer f.lock()()
	f.people[to] = f.id(login)
	delete(f.people, login)
	f.accounts[to] = f.accountOf(login)
	f.accounts[to].login = to
	delete(f.accounts, login)
}

// Mend ends all faults.
func (f *Forge) Mend() {
	defer f.lock()()
	clear(f.faults)
	f.replyPlans = nil
	for _, a := range f.accounts {
		clear(a.faults)
	}
	f.only = ""
}

func (f *Forge) fail(w http.ResponseWriter, fault Fault) {
	status := int(fault)
	switch {
	case fault == RateLimit && f.Kind == model.GitHub:
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(f.now().Add(RateLimitLasts).Unix(), 10))
		status = http.StatusForbidden
	case fault == ListLimit:
		status = http.StatusTooManyRequests
		w.Header().Set("Retry-After", "60")
	case fault == Maintenance:
		status = http.StatusServiceUnavailable
		fallthrough
	case fault == RateLimit:
		w.Header().Set("Retry-After", strconv.Itoa(int(RateLimitLasts.Seconds())))
	}
	w.WriteHeader(status)
	f.write(w, object{"message": http.StatusText(status)})
}

func (f *Forge) write(w http.ResponseWriter, answer any) {
	// A caller that has gone away is no fault of the test.
	_ = json.NewEncoder(w).Encode(answer)
}

// handle serves a route about whatever find finds, or 404. A []object is paged.
func handle[T any](f *Forge, pattern string, find func(*http.Request) *T, answer func(*http.Request, *T) any) {
	f.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		subject := find(r)
		if subject == nil {
			f.fail(w, NotFound)
			return
		}
		f.answer(w, r, answer(r, subject))
	})
}

// handleOwn serves a route that only a person's own token has, and that sets its own headers.
func handleOwn(f *Forge, pattern string, answer func(http.Header, *http.Request, *Account) any) {
	f.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if f.caller == nil {
			f.fail(w, NotFound)
			return
		}
		f.answer(w, r, answer(w.Header(), r, f.caller.owner))
	})
}

// reply is an answer with a status of its own, and maybe no body.
type reply struct {
	status int
	body   any
}

func (f *Forge) answer(w http.ResponseWriter, r *http.Request, answer any) {
	switch answer := answer.(type) {
	case Fault:
		f.fail(w, answer)
	case []object:
		f.page(w, r, answer)
	case reply:
		if answer.status == http.StatusNotModified && f.caller != nil {
			f.caller.owner.notModified++
		}
		w.WriteHeader(answer.status)
		if answer.body != nil {
			f.write(w, answer.body)
		}
	default:
		f.write(w, answer)
	}
}

// handleKeyed serves a list whose pages are objects, with the items under a key.
func handleKeyed[T any](f *Forge, pattern, key string, find func(*http.Request) *T, list func(*http.Request, *T) []object) {
	f.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		subject := find(r)
		if subject == nil {
			f.fail(w, NotFound)
			return
		}
		items, page := list(r, subject), httptest.NewRecorder()
		f.page(page, r, items)
		maps.Copy(w.Header(), page.Header())
		f.write(w, object{"total_count": len(items), key: json.RawMessage(page.Body.Bytes())})
	})
}

// unpaged is a list that comes whole.
type unpaged []object

func (f *Forge) itself(*http.Request) *Forge { return f }

func first[T any](items []*T, fits func(*T) bool) *T {
	if i := slices.IndexFunc(items, fits); i >= 0 {
		return items[i]
	}
	return nil
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func without(logins []string, login string) []string {
	return filter(logins, func(other string) bool { return other != login })
}

func each[T any](items []T, render func(T) object) []object {
	objects := make([]object, len(items))
	for i, item := range items {
		objects[i] = render(item)
	}
	return objects
}

func isID(r *http.Request, name string, id int64) bool {
	return r.PathValue(name) == strconv.FormatInt(id, 10)
}
