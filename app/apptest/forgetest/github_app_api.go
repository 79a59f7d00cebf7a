package forgetest

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"strconv"
	"time"
)

// InstallationTokenPrefix begins each token of an App's installation.
const InstallationTokenPrefix = "sample-installation-token-"

type installationToken struct {
	permissions map[string]string
	expiresAt   time.Time
	etags       map[string]bool // those of its answers. GitHub honours an ETag only for the token that it was given to
}

func formatID(id int64) string { return strconv.FormatInt(id, 10) }

func (a *Apps) apiRoutes() {
	f := a.f
	withCode := func(r *http.Request) *App {
		return first(a.apps, func(app *App) bool { return app.code == r.PathValue("code") && f.now().Sub(app.madeAt) < time.Hour })
	}
	handle(f, "POST /api/v3/app-manifests/{code}/conversions", withCode, func(_ *http.Request, app *App) any {
		app.code = ""
		return reply{http.StatusCreated, with(object{
			"id": app.ID, "slug": app.slug(), "name": app.manifest.Name, "html_url": f.URL + "/github-apps/" + app.slug(), "owner": gitHub{f}.owner(app.org),
			"permissions": app.manifest.Permissions, "events": app.manifest.Events,
			"client_id": ClientID, "client_secret": ClientSecret, "webhook_secret": app.WebhookSecret, "pem": app.PEM,
		}, longAgo())}
	})
	handle(f, "GET /api/v3/app/installations", signedBy, func(_ *http.Request, app *App) any {
		if app.installation == nil {
			return []object{}
		}
		return []object{app.describeInstallation(app.installation)}
	})
	handle(f, "POST /api/v3/app/installations/{id}/access_tokens", signedBy, func(r *http.Request, app *App) any { return app.newToken(r) })
}

func (a *App) describeInstallation(i *installation) object {
	f := a.apps.f
	described := with(object{
		"id": i.id, "app_id": a.ID, "account": gitHub{f}.owner(a.org), "target_id": a.org.ID, "target_type": "Organization",
		"html_url":             f.URL + "/organizations/" + a.org.name + "/settings/installations/" + formatID(i.id),
		"repository_selection": "all", "permissions": i.permissions, "events": a.manifest.Events, "suspended_at": nil,
	}, longAgo())
	if len(i.leftOut) > 0 {
		described["repository_selection"] = "selected"
	}
	if i.isSuspended {
		described["suspended_at"] = f.second()
	}
	return described
}

// newToken gives a token for an hour, with the permissions that are asked for, or else with all of the installation's.
func (a *App) newToken(r *http.Request) any {
	var asked struct{ Permissions map[string]string }
	_ = json.NewDecoder(r.Body).Decode(&asked) // The body is optional.
	switch {
	case a.installation == nil || !isID(r, "id", a.installation.id):
		return NotFound
	case a.installation.isSuspended:
		return reply{http.StatusForbidden, object{"message": "This installation has been suspended"}}
	case len(asked.Permissions) == 0:
		asked.Permissions = maps.Clone(a.installation.permissions)
	}
	for name, level := range asked.Permissions {
		if granted := a.installation.permissions[name]; granted != level && granted != "write" {
			return reply{http.StatusUnprocessableEntity, object{"message": "The permissions requested are not granted to this installation."}}
		}
	}
	secret, token := InstallationTokenPrefix+rand.Text(), installationToken{asked.Permissions, a.apps.f.second().Add(time.Hour), map[string]bool{}}
	a.tokens[secret] = token
	return reply{http.StatusCreated, object{"token": secret, "expires_at": token.expiresAt, "permissions": token.permissions}}
}

// HasIssuedWriteToken tells whether any token of the installation may do more than read.
func (a *App) HasIssuedWriteToken() bool {
	defer a.apps.f.lock()()
	for _, token := range a.tokens {
		for _, level := range token.permissions {
			if level != "read" {
				return true
			}
		}
	}
	return false
}
