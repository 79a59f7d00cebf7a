package forgetest

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// manifest has the parameters that GitHub's documentation lists.
type manifest struct {
	Name        string `json:"name"`
	URL         string `json:"url"`
	Description string `json:"description"`
	Hook        struct {
		URL    string `json:"url"`
		Active bool   `json:"active"`
	} `json:"hook_attributes"`
	RedirectURL    string            `json:"redirect_url"`
	CallbackURLs   []string          `json:"callback_urls"`
	SetupURL       string            `json:"setup_url"`
	SetupOnUpdate  bool              `json:"setup_on_update"`
	OAuthOnInstall bool              `json:"request_oauth_on_install"`
	IsPublic       bool              `json:"public"`
	Events         []string          `json:"default_events"`
	Permissions    map[string]string `json:"default_permissions"`
}

// eventsByPermission says which events an App may ask for. GitHub's description of each webhook names its permission.
var eventsByPermission = map[string]string{
	"actions": "workflow_run", "checks": "check_run check_suite", "contents": "commit_comment push release",
	"deployments": "deployment_review deployment_status", "discussions": "discussion discussion_comment", "issues": "issues issue_comment",
	"members": "member membership organization team team_add", "metadata": "public repository",
	"pull_requests": "pull_request pull_request_review pull_request_review_comment", "statuses": "status",
	"secret_scanning_alerts": "secret_scanning_alert", "security_events": "code_scanning_alert", "vulnerability_alerts": "dependabot_alert",
	"administration": "", "organization_administration": "", "emails": "",
}

func readManifest(text string) (m manifest, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&m); err != nil {
		return m, err
	}
	if m.URL == "" || m.Hook.URL == "" || len(m.Name) > 34 {
		return m, fmt.Errorf("the url or the hook's url is missing, or the name %q is too long", m.Name)
	}
	var allowed []string
	for name := range m.Permissions {
		events, isKnown := eventsByPermission[name]
		if !isKnown {
			return m, fmt.Errorf("there is no permission %s", name)
		}
		allowed = append(allowed, strings.Fields(events)...)
	}
	if unsupported := filter(m.Events, func(event string) bool { return !slices.Contains(allowed, event) }); len(unsupported) > 0 {
		return m, fmt.Errorf("default events are not supported by permissions: %v", unsupported)
	}
	return m, nil
}

// pageRoutes are GitHub's two pages, each with one button. Whoever opens them counts as an owner.
func (a *Apps) pageRoutes() {
	page := func(w http.ResponseWriter, action, fields, button string) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = fmt.Fprintf(w, `<!doctype html><title>GitHub</title><form method="post" action="%s">%s<button>%s</button></form>`, html.EscapeString(action), fields, button)
	}
	a.pages.HandleFunc("POST /organizations/{org}/settings/apps/new", func(w http.ResponseWriter, r *http.Request) {
		if !r.URL.Query().Has("confirmed") {
			field := `<input type="hidden" name="manifest" value="` + html.EscapeString(r.PostFormValue("manifest")) + `">`
			page(w, r.URL.RequestURI()+"&confirmed", field, "Create GitHub App")
			return
		}
		back, err := a.register(r.PathValue("org"), r.PostFormValue("manifest"), r.URL.Query().Get("state"))
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		http.Redirect(w, r, back, http.StatusFound)
	})
	const install = " /github-apps/{slug}/installations/new"
	a.pages.HandleFunc("GET"+install, func(w http.ResponseWriter, r *http.Request) { page(w, r.URL.Path, "", "Install") })
	a.pages.HandleFunc("POST"+install, func(w http.ResponseWriter, r *http.Request) {
		if app := a.Newest(); app != nil && app.slug() == r.PathValue("slug") {
			http.Redirect(w, r, app.Install(), http.StatusFound)
		} else {
			http.NotFound(w, r)
		}
	})
}

// Register is an owner's press of "Create GitHub App" on the page at pageURL, to which a manifest was
// posted. It returns the address that GitHub sends the browser back to.
func (a *Apps) Register(pageURL, manifest string) string {
	a.f.t.Helper()
	page, query, _ := strings.Cut(pageURL, "?")
	org, isPage := strings.CutSuffix(strings.TrimPrefix(page, a.f.URL+"/organizations/"), "/settings/apps/new")
	values, _ := url.ParseQuery(query)
	back, err := a.register(org, manifest, values.Get("state"))
	if !isPage || err != nil {
		a.f.t.Fatalf("%q makes no App: %v", pageURL, err)
	}
	return back
}

func (a *Apps) register(orgName, text, state string) (back string, err error) {
	m, err := readManifest(text)
	if err != nil {
		return "", err
	}
	app := &App{
		PEM: encodeKey(firstKey()), WebhookSecret: "sample-app-secret-" + rand.Text(), apps: a, manifest: m, keys: []*rsa.PrivateKey{firstKey()},
		code: rand.Text(), madeAt: a.f.now(), tokens: map[string]installationToken{}, hookURL: m.Hook.URL, isHookOff: !m.Hook.Active,
	}
	back = m.RedirectURL + "?" + url.Values{"code": {app.code}, "state": {state}}.Encode()
	unlock := a.f.lock()
	app.ID, app.org = a.f.nextID(), first(a.f.orgs, func(o *Org) bool { return strings.EqualFold(o.name, orgName) })
	if app.org != nil {
		a.apps = append(a.apps, app)
	}
	unlock()
	if app.org == nil {
		return "", fmt.Errorf("there is no organization %s", orgName)
	}
	app.deliver(&attempt{guid: rand.Text(), event: "ping", body: encode(object{"zen": "Keep it simple.", "hook_id": app.ID})})
	return back, nil
}
