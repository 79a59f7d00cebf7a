package web_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/input"
)

// walkers is a set of the people who try each route.
type walkers int

const (
	byStranger walkers = 1 << iota
	byOutsider
	byFormerReader
	byReader
	byWriter
	byRepoAdmin
	byOrgAdmin
	byAdmin

	forAdmins     = byAdmin
	forOrgAdmins  = forAdmins | byOrgAdmin
	forRepoAdmins = forOrgAdmins | byRepoAdmin
	forWriters    = forRepoAdmins | byWriter
	forReaders    = forWriters | byReader
	forAccounts   = forReaders | byFormerReader | byOutsider
	forAnyone     = forAccounts | byStranger
	// What is a person's own is bob's here, and not even an administrator reaches it.
	forItsOwner = byReader
	// The listener is heidi's.
	forItsCreator = byRepoAdmin
)

var walkLogins = map[walkers]string{
	byOutsider: "dave", byFormerReader: "erin", byReader: "bob", byWriter: "carol", byRepoAdmin: "heidi", byOrgAdmin: "alice", byAdmin: "root",
}

// walkRow says who is let into a route, and the status that they get for this body.
// The others are asked to sign in, or get the 404 of something that does not exist.
type walkRow struct {
	route   string // with a query, if the request needs one
	allowed walkers
	status  int
	body    any
}

func (r walkRow) parts() (method, path, query string) {
	method, path, _ = strings.Cut(r.route, " ")
	path, query, _ = strings.Cut(path, "?")
	return method, path, query
}

// isAPI tells a route that takes a token from one that takes a session.
func (r walkRow) isAPI() bool {
	_, path, _ := r.parts()
	return strings.HasPrefix(path, "/api/") || path == "/metrics"
}

// hasOwnProof is true of routes that other sites call, with a signature.
func (r walkRow) hasOwnProof() bool {
	_, path, _ := r.parts()
	return path == "/hooks/:name" || path == "/unsubscribe/:token"
}

// servedRoutes leaves out HEAD, which the handler of each GET answers.
func servedRoutes(app *apptest.App) (routes []string) {
	for _, route := range app.Web.Routes() {
		if route.Method != http.MethodHead {
			routes = append(routes, route.Method+" "+route.Path)
		}
	}
	return routes
}

func wantSameRoutes(t *testing.T, served, listed []string, where string) {
	t.Helper()
	for _, route := range served {
		if !slices.Contains(listed, route) {
			t.Errorf("%s is served, and missing from %s", route, where)
		}
	}
	for _, route := range listed {
		if !slices.Contains(served, route) {
			t.Errorf("%s is in %s, and not served", route, where)
		}
	}
}

func TestEveryRouteHasARow(t *testing.T) {
	t.Parallel()
	w := newWalkWorld(t)
	var listed []string
	for _, row := range slices.Concat(w.pageRows(), w.adminRows(), w.apiRows()) {
		method, path, _ := row.parts()
		listed = append(listed, method+" "+path)
	}
	wantSameRoutes(t, servedRoutes(w.App), listed, "routes_table_test.go")
}

func TestNoOwnerCanBeNamedLikeARoute(t *testing.T) {
	t.Parallel()
	for _, route := range servedRoutes(apptest.New(t, apptest.Empty())) {
		if word := strings.Split(route, "/")[1]; word != "" && word != ":owner" && !slices.Contains(input.ReservedWords, word) {
			t.Errorf("%s: %q is not among the reserved words", route, word)
		}
	}
}

func TestEveryRouteLetsInOnlyThoseWhomItIsFor(t *testing.T) {
	t.Parallel()
	for name, rows := range map[string]func(*walkWorld) []walkRow{
		"pages": (*walkWorld).pageRows, "admin": (*walkWorld).adminRows, "API": (*walkWorld).apiRows,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, spec := newWalkWorld(t), loadOpenAPI(t)
			for _, row := range rows(w) {
				walk{w, row, spec}.run()
			}
		})
	}
}

// walk is everyone's try at one route.
type walk struct {
	*walkWorld
	walkRow
	spec *openAPI
}

func (w walk) run() {
	w.tryFromAnotherSite()
	var admitted []walkers
	for _, who := range slices.Sorted(maps.Keys(w.credentials)) {
		if w.allowed&who == 0 {
			w.wantRefused(who)
		} else {
			admitted = append(admitted, who)
		}
	}
	if w.saved.HasChanged() {
		w.T.Errorf("%s: a refused request changed the database", w.route)
		w.saved.Restore()
	}
	for _, who := range admitted {
		w.wantAdmitted(who)
		if w.saved.HasChanged() {
			w.saved.Restore()
		}
	}
}

func (w walk) fault(who walkers, answer apptest.Response, want ...any) {
	w.T.Errorf("%s as %q: %v; got %d %s %.300s", w.route, walkLogins[who], want, answer.Status, answer.Location(), mainOf(answer.Body))
}

func mainOf(page string) string { return page[max(0, strings.Index(page, "<main")):] }

func asksToSignIn(answer apptest.Response) bool {
	return answer.Status == http.StatusUnauthorized || answer.Location() == "/login" || strings.HasPrefix(answer.Location(), "/login?")
}

func endsSession(answer apptest.Response) bool {
	return strings.HasPrefix(answer.Header.Get("Set-Cookie"), "belfry_session=;")
}

// saysItIsGone is how a form that removes something answers for what does not exist.
func saysItIsGone(answer apptest.Response) bool {
	return answer.Status == http.StatusSeeOther && strings.Contains(answer.Header.Get("Set-Cookie"), "already+gone")
}

// ask makes the request, and checks what holds for any answer.
func (w walk) ask(who walkers, exists bool) apptest.Response {
	method, path, query := w.parts()
	client := w.client(who, "Cookie")
	if w.isAPI() {
		client = w.client(who, "Authorization")
	}
	answer := client.Try(method, w.address(path, exists)+"?"+query, w.body)
	hidden := w.secrets()
	if who&forReaders == 0 && !w.hasOwnProof() {
		hidden = append(hidden, walkPrivateWords...)
	}
	for _, text := range hidden {
		isEcho := strings.Contains(query, text)
		if !isEcho && (answer.Says(text) || strings.Contains(strings.Join(answer.Header["Set-Cookie"], ""), text)) {
			w.fault(who, answer, "the answer gives away", text)
		}
	}
	if isDescribed(path) {
		if err := w.spec.check(w.walkRow, answer); err != nil {
			w.fault(who, answer, "openapi.yaml:", err)
		}
	}
	return answer
}

func (w walk) wantAdmitted(who walkers) {
	answer, status := w.ask(who, true), w.status
	if w.route == "GET /login" && who != byStranger {
		status = http.StatusSeeOther
	}
	if answer.Status != status || status == http.StatusSeeOther && asksToSignIn(answer) && w.allowed != forAnyone && !endsSession(answer) {
		w.fault(who, answer, "want to be let in with", status)
	}
	if ignored := answer.Header.Get(ignoredHeader); ignored != "" {
		w.fault(who, answer, "want no field ignored, but these were:", ignored)
	}
}

func (w walk) wantRefused(who walkers) {
	answer := w.ask(who, true)
	switch {
	case who == byStranger && !asksToSignIn(answer):
		w.fault(who, answer, "want to be asked to sign in")
	case who != byStranger && answer.Status != http.StatusNotFound && !saysItIsGone(answer):
		w.fault(who, answer, "want 404")
	case who&forReaders == 0:
		// The refusal of a token repeats the connection's name as it was asked for.
		absent := w.ask(who, false)
		if absent.Status != answer.Status || strings.Replace(absent.Body, `\"`+walkAbsentName, `\"corp`, 1) != answer.Body {
			w.fault(who, answer, "want the answer for what does not exist:", absent.Status, mainOf(absent.Body))
		}
	}
}

// tryFromAnotherSite sends a change with an administrator's session, as a page elsewhere could have their browser do.
func (w walk) tryFromAnotherSite() {
	if method, path, _ := w.parts(); method != http.MethodGet && !w.hasOwnProof() {
		browser := w.client(byAdmin, "Cookie").With("Sec-Fetch-Site", "cross-site")
		browser.Try(method, w.address(path, true), w.body).Want(http.StatusForbidden, "another site")
	}
}
