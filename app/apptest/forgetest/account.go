package forgetest

import (
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Account is one person on the forge: their own tokens, the requests made with those, and their notifications.
type Account struct {
	f     *Forge
	login string

	calls       []string
	notModified int
	faults      map[string]Fault
	interceptor *interceptor

	notifications []*notification // oldest first
	latest        map[subject]*notification
	reasons       map[subject]string // why they take part in a thread, in GitHub's words
	choices       map[subject]bool   // whether they subscribed to a thread, or unsubscribed from it
}

// Account gives a person's account, which exists from its first mention.
func (f *Forge) Account(login string) *Account {
	defer f.lock()()
	return f.accountOf(login)
}

func (f *Forge) accountOf(login string) *Account {
	if f.accounts[login] == nil {
		f.accounts[login] = &Account{
			f: f, login: login, faults: map[string]Fault{},
			latest: map[subject]*notification{}, reasons: map[subject]string{}, choices: map[subject]bool{},
		}
	}
	return f.accounts[login]
}

// Requests lists the method and address of each request so far that carried one of the person's own tokens.
func (a *Account) Requests() []string {
	defer a.f.lock()()
	return slices.Clone(a.calls)
}

// Calls counts the Requests that contain part.
func (a *Account) Calls(part string) int {
	return len(filter(a.Requests(), func(call string) bool { return strings.Contains(call, part) }))
}

// NotModified counts the Requests that were answered 304.
func (a *Account) NotModified() int {
	defer a.f.lock()()
	return a.notModified
}

// Writes lists the Requests that may change something. Of GraphQL that is only "POST /api/graphql mutation".
func (a *Account) Writes() []string {
	return filter(a.Requests(), func(call string) bool { return !strings.HasPrefix(call, "GET ") && call != "POST "+graphQLPath })
}

const graphQLPath = "/api/graphql"

// Fail refuses the person's requests whose method and address contain part, until Forge.Mend.
func (a *Account) Fail(part string, fault Fault) {
	defer a.f.lock()()
	a.faults[part] = fault
}

// interceptor runs before a request is served, and outside the forge's lock.
type interceptor struct {
	holdsAnswer bool // it runs after the answer is made, and before that is sent
	part        string
	isOnce      bool
	run         func(*http.Request)
}

func (a *Account) intercept(i *interceptor) {
	defer a.f.lock()()
	a.interceptor = i
}

// Before runs do once, just before the person's next request that contains part is served.
func (a *Account) Before(part string, do func()) {
	a.intercept(&interceptor{part: part, isOnce: true, run: func(*http.Request) { do() }})
}

// Hang leaves the person's requests that contain part unanswered, until release or the
// end of the test. Other requests are served meanwhile. The first to hang closes hanging.
func (a *Account) Hang(part string) (hanging <-chan struct{}, release func()) {
	i, hanging, release := a.f.hang(part)
	a.intercept(i)
	return hanging, release
}

// Hang is Account.Hang for the requests that carry no person's own token. Several parts can hang at once.
func (f *Forge) Hang(part string) (hanging <-chan struct{}, release func()) {
	i, hanging, release := f.hang(part)
	defer f.lock()()
	f.hangs = append(f.hangs, i)
	return hanging, release
}

// HangAnswers is Hang, but each answer is made first, so that it may be out of date when it is released.
func (f *Forge) HangAnswers(part string) (hanging <-chan struct{}, release func()) {
	i, hanging, release := f.hang(part)
	defer f.lock()()
	i.holdsAnswer, f.hangs = true, append(f.hangs, i)
	return hanging, release
}

func (f *Forge) hang(part string) (i *interceptor, hanging <-chan struct{}, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(arrived) })
	release = sync.OnceFunc(func() { close(released) })
	f.t.Cleanup(release)
	return &interceptor{part: part, run: func(r *http.Request) {
		arrive()
		select {
		case <-released:
		case <-r.Context().Done():
		}
	}}, arrived, release
}

// arrive counts a request, and gives what must run before it is served, if anything.
func (f *Forge) arrive(r *http.Request, isReply bool) *interceptor {
	defer f.lock()()
	call := describe(r)
	if isReply && r.URL.Path == graphQLPath {
		call += " mutation"
	}
	f.calls = append(f.calls, call)
	token := f.ownTokenOf(r)
	if token == nil {
		return first(f.hangs, func(i *interceptor) bool { return strings.Contains(call, i.part) })
	}
	a, i := token.owner, token.owner.interceptor
	a.calls = append(a.calls, call)
	if i == nil || !strings.Contains(call, i.part) {
		return nil
	}
	if i.isOnce {
		a.interceptor = nil
	}
	return i
}

func describe(r *http.Request) string { return r.Method + " " + r.URL.RequestURI() }
