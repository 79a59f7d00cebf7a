package forgetest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"
)

// Apps is the part of GitHub that serves GitHub Apps, written from GitHub's documentation. It stands in
// front of a Forge, and lets through what an App's JWT or an installation's token may ask.
type Apps struct {
	f     *Forge
	pages *http.ServeMux // what a browser sees, and the relay. These take the forge's lock themselves
	apps  []*App
	due   []func() // what happens after the request being served
}

// App is a registered GitHub App.
type App struct {
	ID int64
	// PEM is its first private key.
	PEM           string
	WebhookSecret string

	apps     *Apps
	org      *Org
	manifest manifest
	keys     []*rsa.PrivateKey
	code     string // until it is traded
	madeAt   time.Time

	installation *installation
	tokens       map[string]installationToken // by their secrets

	hookURL   string
	isHookOff bool
	failsWith int // the status with which something in front of the receiver answers, if any
	attempts  []*attempt
}

type installation struct {
	id          int64
	isSuspended bool
	permissions map[string]string
	leftOut     []*Repo
	hook        *hook // it takes the organization's events to the relay
}

// Making a key is slow, so all Apps share these.
var (
	firstKey  = sync.OnceValue(newKey)
	secondKey = sync.OnceValue(newKey)
)

func newKey() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
}

func encodeKey(key *rsa.PrivateKey) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
}

// ServeApps lets a GitHub have Apps. It changes the forge's URL, so call it before connecting.
func (f *Forge) ServeApps() *Apps {
	defer f.lock()()
	apps := &Apps{f: f, pages: http.NewServeMux()}
	apps.pageRoutes()
	apps.apiRoutes()
	apps.hookRoutes()
	server := httptest.NewServer(http.HandlerFunc(apps.serve))
	f.t.Cleanup(server.Close)
	f.URL = server.URL
	return apps
}

func (a *Apps) serve(w http.ResponseWriter, r *http.Request) {
	if _, pattern := a.pages.Handler(r); pattern != "" {
		a.pages.ServeHTTP(w, r)
		return
	}
	credential := credentialOf(r)
	if r, ok := a.authenticate(w, r); ok {
		a.f.serve(w, r)
	}
	unlock := a.f.lock()
	if app := a.holderOf(credential); app != nil {
		app.tokens[credential].etags[w.Header().Get("ETag")] = true
	}
	due := a.due
	a.due = nil
	unlock()
	for _, do := range due {
		do()
	}
}

// Newest is the App that was registered last, or nil.
func (a *Apps) Newest() *App {
	defer a.f.lock()()
	if len(a.apps) == 0 {
		return nil
	}
	return a.apps[len(a.apps)-1]
}

func (a *App) slug() string {
	return strings.ToLower(strings.NewReplacer(" ", "-", ".", "-").Replace(a.manifest.Name))
}

// Permissions are those that the App's manifest asked for.
func (a *App) Permissions() map[string]string { return maps.Clone(a.manifest.Permissions) }

// ReplaceKey deletes the App's private key, and gives a new one.
func (a *App) ReplaceKey() (pem string) {
	defer a.apps.f.lock()()
	a.keys = []*rsa.PrivateKey{secondKey()}
	return encodeKey(secondKey())
}

// changeInstallation alters the installation, and sends the webhook that tells of it.
func (a *App) changeInstallation(event, action string, alter func()) {
	unlock := a.apps.f.lock()
	before := a.installation
	alter()
	if a.installation != nil {
		before = a.installation
	}
	body := encode(object{"action": action, "installation": a.describeInstallation(before), "sender": gitHub{a.apps.f}.user(a.org.owner)})
	unlock()
	a.deliver(&attempt{guid: rand.Text(), event: event, body: body})
}

// Install installs the App on its organization, for all repositories. It returns the address that GitHub sends the browser to.
func (a *App) Install() (setupURL string) {
	f := a.apps.f
	a.changeInstallation("installation", "created", func() {
		h := a.org.addHook()
		h.url, h.isActive, h.events = a.relayURL(), true, a.manifest.Events
		a.installation = &installation{id: f.nextID(), permissions: maps.Clone(a.manifest.Permissions), hook: h}
		delete(a.installation.permissions, "emails") // It is each person's to grant.
		setupURL = a.manifest.SetupURL + "?setup_action=install&installation_id=" + formatID(a.installation.id)
	})
	return setupURL
}

// Subscribe ticks more events in the settings of an installed App.
func (a *App) Subscribe(events ...string) {
	defer a.apps.f.lock()()
	a.manifest.Events = append(a.manifest.Events, events...)
	a.installation.hook.events = a.manifest.Events
}

// Uninstall removes the App from its organization, which revokes its tokens.
func (a *App) Uninstall() {
	a.changeInstallation("installation", "deleted", func() {
		a.apps.f.hooks = filter(a.apps.f.hooks, func(h *hook) bool { return h != a.installation.hook })
		a.installation, a.tokens = nil, map[string]installationToken{}
	})
}

// Suspend stops the installation's tokens and webhooks, or lets them go on.
func (a *App) Suspend(isSuspended bool) {
	a.changeInstallation("installation", map[bool]string{true: "suspend", false: "unsuspend"}[isSuspended], func() {
		a.installation.isSuspended, a.installation.hook.isActive = isSuspended, !isSuspended
	})
}

// SetPermission gives the installation a permission at a level. With no level it takes it away.
func (a *App) SetPermission(name, level string) {
	a.changeInstallation("installation", "new_permissions_accepted", func() {
		if a.installation.permissions[name] = level; level == "" {
			delete(a.installation.permissions, name)
		}
	})
}

// LeaveOut takes a private repository out of the installation. No other token sees it either, until TakeIn.
func (a *App) LeaveOut(repo *Repo) {
	f := a.apps.f
	a.changeInstallation("installation_repositories", "removed", func() {
		f.repos = filter(f.repos, func(other *Repo) bool { return other != repo })
		a.installation.leftOut = append(a.installation.leftOut, repo)
	})
}

// TakeIn installs the App for all repositories again.
func (a *App) TakeIn() {
	a.changeInstallation("installation_repositories", "added", func() {
		a.apps.f.repos, a.installation.leftOut = append(a.apps.f.repos, a.installation.leftOut...), nil
	})
}
