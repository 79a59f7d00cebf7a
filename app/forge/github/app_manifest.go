package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"belfry/app/forge/rest"
)

// permissionLevels has the level of each permission, by GitHub's name for it.
type permissionLevels map[string]string

const readOnly = "read"

// installationPermissions are what Belfry reads. GitHub refuses a manifest with an event whose permission is missing.
var installationPermissions = []string{
	"metadata",                    // repositories, their collaborators and watchers
	"administration",              // the teams of a repository
	"members",                     // members and teams, and the memberships of whoever signs in
	"organization_administration", // the base permission of members
	"issues",
	"pull_requests",
	"discussions",
	"contents", // branches, pushes, releases and comments on commits
	"checks",
	"statuses",
	"actions", // workflow runs, and the deployments that they wait for
	"deployments",
	"security_events", // code scanning
	"secret_scanning_alerts",
	"vulnerability_alerts", // Dependabot
}

// emailPermission is granted by each person who signs in. The REST API calls it email_addresses, which a manifest may not.
const emailPermission = "emails"

// appEvents leaves out the events about the installation, which every App gets and none may ask for.
var appEvents = slices.Concat(basicEvents, newerEvents, []string{"deployment_review"})

const maxAppName = 34

// AppAddresses are the addresses of Belfry's that an App has.
type AppAddresses struct {
	Home      string
	Hook      string
	Created   string // where GitHub sends the browser once the App exists
	Installed string
	SignedIn  string
}

// Manifest describes the App that Belfry needs, as the JSON that a browser posts to NewAppPage.
func Manifest(at AppAddresses) (string, error) {
	type hook struct {
		URL    string `json:"url"`
		Active bool   `json:"active"`
	}
	wanted := permissionLevels{emailPermission: readOnly}
	for _, name := range installationPermissions {
		wanted[name] = readOnly
	}
	home, err := url.Parse(at.Home)
	if err != nil {
		return "", fmt.Errorf("name the App after %s: %w", at.Home, err)
	}
	text, err := json.Marshal(struct {
		Name          string           `json:"name"`
		Description   string           `json:"description"`
		URL           string           `json:"url"`
		Hook          hook             `json:"hook_attributes"`
		RedirectURL   string           `json:"redirect_url"`
		SetupURL      string           `json:"setup_url"`
		SetupOnUpdate bool             `json:"setup_on_update"`
		CallbackURLs  []string         `json:"callback_urls"`
		IsPublic      bool             `json:"public"`
		Permissions   permissionLevels `json:"default_permissions"`
		Events        []string         `json:"default_events"`
	}{
		// A name must be unique on all of GitHub, so it has the host in it.
		Name:        fmt.Sprintf("%.*s", maxAppName, "Belfry "+home.Hostname()),
		Description: "Tells people of their review requests, mentions and failed checks. It only reads.",
		URL:         at.Home, Hook: hook{URL: at.Hook, Active: true},
		RedirectURL: at.Created, SetupURL: at.Installed, SetupOnUpdate: true, CallbackURLs: []string{at.SignedIn},
		Permissions: wanted, Events: appEvents,
	})
	return string(text), err
}

// NewAppPage is the page of the GitHub at forgeURL that makes an organization's App from a manifest. GitHub hands state back.
func NewAppPage(forgeURL, org, state string) string {
	// A redirect from www or from plain HTTP would drop the manifest.
	if match := hostedByGitHub.FindStringSubmatch(strings.ToLower(forgeURL)); match != nil {
		forgeURL = "https://" + match[1]
	}
	return forgeURL + rest.Path("/organizations/%s/settings/apps/new?state=", org) + url.QueryEscape(state)
}

// CreatedApp is an App that has just been made, with the secrets that GitHub tells only once.
type CreatedApp struct {
	AppKey
	Name                   string
	PagePath               string // it differs between github.com, ghe.com and Enterprise Server
	Org                    string // empty if its owner is not an organization
	WebhookSecret          string
	ClientID, ClientSecret string
}

// ConvertManifest trades the code that a browser brought back from NewAppPage for the App. A code works once, within an hour.
func ConvertManifest(ctx context.Context, forgeURL, code string) (CreatedApp, error) {
	const shownPath = "/app-manifests/…/conversions"
	var made struct {
		ID            int64  `json:"id"`
		Name          string `json:"name"`
		HTMLURL       string `json:"html_url"`
		Owner         user   `json:"owner"`
		PEM           string `json:"pem"`
		WebhookSecret string `json:"webhook_secret"`
		ClientID      string `json:"client_id"`
		ClientSecret  string `json:"client_secret"`
	}
	client := rest.Client{Base: apiBase(forgeURL)}
	_, err := client.Do(ctx, http.MethodPost, rest.Path("/app-manifests/%s/conversions", code), nil, &made)
	if call, ok := errors.AsType[*rest.Error](err); ok {
		call.Call, call.Cause = "POST "+shownPath, nil // Both have the code, which is worth the App's key until it is used.
		return CreatedApp{}, call
	}
	page, err := url.Parse(made.HTMLURL)
	if err != nil || !strings.HasPrefix(page.Path, "/") || made.ID == 0 || slices.Contains([]string{made.PEM, made.WebhookSecret, made.ClientID, made.ClientSecret}, "") {
		return CreatedApp{}, rest.Unconfirmed(shownPath)
	}
	app := CreatedApp{
		AppKey: AppKey{ID: made.ID, OrgID: made.Owner.ID, PEM: made.PEM}, Name: made.Name, PagePath: page.EscapedPath(),
		WebhookSecret: made.WebhookSecret, ClientID: made.ClientID, ClientSecret: made.ClientSecret,
	}
	if made.Owner.Type == "Organization" {
		app.Org = made.Owner.Login
	}
	return app, nil
}
