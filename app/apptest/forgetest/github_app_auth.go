package forgetest

import (
	"context"
	"crypto/rsa"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

type signerKey struct{}

// signedBy is the App whose JWT a request carries.
func signedBy(r *http.Request) *App {
	app, _ := r.Context().Value(signerKey{}).(*App)
	return app
}

func credentialOf(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

// holderOf is the App that has an installation token, if that has not expired.
func (a *Apps) holderOf(secret string) *App {
	return first(a.apps, func(app *App) bool { return a.f.now().Before(app.tokens[secret].expiresAt) })
}

// authenticate refuses what an App's credentials may not ask. It passes the rest on as if Token had asked it.
func (a *Apps) authenticate(w http.ResponseWriter, r *http.Request) (_ *http.Request, isAllowed bool) {
	defer a.f.lock()()
	path, credential := strings.TrimPrefix(r.URL.Path, "/api/v3"), credentialOf(r)
	var fault Fault
	switch {
	case strings.HasPrefix(path, "/app-manifests/"):
		if r.Header.Get("Authorization") != "" {
			fault = Unauthorized
		}
	case strings.HasPrefix(path, "/app/"):
		app := a.verify(credential)
		if r = r.WithContext(context.WithValue(r.Context(), signerKey{}, app)); app == nil {
			fault = Unauthorized
		}
	case strings.HasPrefix(credential, InstallationTokenPrefix):
		fault = a.refusalOf(credential, r.Method, path)
		if fault == 0 && !a.holderOf(credential).tokens[credential].etags[r.Header.Get("If-None-Match")] {
			r.Header.Del("If-None-Match")
		}
	default:
		return r, true
	}
	if fault != 0 {
		w.Header().Set("Date", a.f.now().UTC().Format(http.TimeFormat))
		a.f.fail(w, fault)
		return r, false
	}
	r.Header.Set("Authorization", "Bearer "+Token)
	return r, true
}

// verify finds the App that signed a JWT. It must be RS256, not from the future, and end within 10 minutes.
func (a *Apps) verify(text string) *App {
	return first(a.apps, func(app *App) bool {
		return slices.ContainsFunc(app.keys, func(key *rsa.PrivateKey) bool {
			var claims jwt.RegisteredClaims
			_, err := jwt.ParseWithClaims(text, &claims, func(*jwt.Token) (any, error) { return &key.PublicKey, nil },
				jwt.WithValidMethods([]string{"RS256"}), jwt.WithIssuer(formatID(app.ID)), jwt.WithIssuedAt(), jwt.WithExpirationRequired(), jwt.WithTimeFunc(a.f.now))
			return err == nil && claims.IssuedAt != nil && claims.ExpiresAt.Sub(a.f.now()) <= 10*time.Minute
		})
	})
}

// neededPermissions says what a path needs. The first that fits counts, and no installation may ask for a path that none fits.
var neededPermissions = []struct {
	path       *regexp.Regexp
	permission string
}{
	{regexp.MustCompile(`^/orgs/[^/]+/(members|memberships|teams|outside_collaborators)\b`), "members"},
	{regexp.MustCompile(`^/(orgs/[^/]+(/repos)?|repositories/\d+|meta|rate_limit)$`), "metadata"},
	{repoPath(`(/collaborators.*|/subscribers|/comments|/commits/[^/]+/comments)?$`), "metadata"},
	{repoPath(`/teams$`), "administration"},
	{repoPath(`/actions/`), "actions"},
	{repoPath(`/commits/[^/]+/check-runs$`), "checks"},
	{repoPath(`/commits/[^/]+/status$`), "statuses"},
	{repoPath(`/(activity|branches|commits|releases)\b`), "contents"},
	{repoPath(`/issues\b`), "issues"},
	{repoPath(`/pulls\b`), "pull_requests"},
	{repoPath(`/code-scanning/`), "security_events"},
	{repoPath(`/secret-scanning/`), "secret_scanning_alerts"},
	{repoPath(`/dependabot/`), "vulnerability_alerts"},
	{regexp.MustCompile(`^/api/graphql$`), "discussions"},
}

func repoPath(rest string) *regexp.Regexp { return regexp.MustCompile(`^/repos/[^/]+/[^/]+` + rest) }

// refusalOf is how GitHub refuses an installation's token, or zero.
func (a *Apps) refusalOf(secret, method, path string) Fault {
	app := a.holderOf(secret)
	if app == nil {
		return Unauthorized
	}
	if slices.ContainsFunc(a.f.repos, func(r *Repo) bool {
		return r.org != app.org && r.isPrivate && (path == "/repositories/"+formatID(r.ID) || strings.HasPrefix(path+"/", "/repos/"+r.fullName()+"/"))
	}) {
		return NotFound
	}
	isForeign := slices.ContainsFunc(a.f.orgs, func(o *Org) bool { return o != app.org && strings.HasPrefix(path, "/orgs/"+o.name+"/") })
	if app.installation.isSuspended || isForeign || method != http.MethodGet && path != "/api/graphql" {
		return Forbidden
	}
	for _, needed := range neededPermissions {
		if !needed.path.MatchString(path) {
			continue
		}
		if app.tokens[secret].permissions[needed.permission] == "" {
			return Forbidden
		}
		return 0
	}
	a.f.t.Errorf("an App asked for %s: if GitHub lets one, list its permission in neededPermissions", path)
	return Forbidden
}
