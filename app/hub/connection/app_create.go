package connection

import (
	"context"
	"crypto/hmac"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"time"

	"belfry/app/forge/github"
	"belfry/app/forge/rest"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// appCreationTime is how long GitHub gives someone to make an App from a manifest.
const appCreationTime = time.Hour

// AppManifest describes the GitHub App that a connection needs. A browser posts it to GitHub.
func (f *Forges) AppManifest(connection model.Connection) (string, error) {
	base := f.cfg.BaseURL
	manifest, err := github.Manifest(github.AppAddresses{
		Home: base, Hook: base + connection.HookPath(), SignedIn: base + connection.CallbackPath(),
		Created: base + connection.AppPath() + "/created", Installed: base + connection.AppPath() + "/installed",
	})
	return manifest, model.Wrap(err, "write the App manifest of %s", connection.Name)
}

// AppRequest is an administrator's wish for a GitHub App.
type AppRequest struct {
	Admin    model.UserID
	Org      string
	Manifest string // as the browser will post it
}

// ParseAppOrg checks the name that was typed for the organization that is to own an App.
func ParseAppOrg(text string) (string, error) {
	if text = strings.Trim(strings.TrimSpace(text), "@/"); strings.Contains(text, "/") {
		return "", model.Invalid("organization", "give only the name, such as acme for github.com/acme")
	}
	return parseForgeOrg("organization", text)
}

// BeginGitHubApp gives the page on GitHub to post the manifest to. It stores nothing, so a creation that is given up leaves nothing behind.
func (f *Forges) BeginGitHubApp(ctx context.Context, connection model.Connection, in AppRequest) (url string, err error) {
	if err := refuseAnotherApp(ctx, f.db.Queries, connection); err != nil {
		return "", err
	}
	org, err := ParseAppOrg(in.Org)
	if err != nil {
		return "", err
	}
	manifest, err := f.AppManifest(connection)
	if err != nil {
		return "", err
	}
	if in.Manifest != manifest {
		return "", model.Invalid("app", "Belfry has changed since you opened this page. Press the button again.")
	}
	return github.NewAppPage(connection.URL, org, f.signAppState(connection, in.Admin, org, f.db.Now().Add(appCreationTime))), nil
}

func refuseAnotherApp(ctx context.Context, q *db.Queries, connection model.Connection) error {
	if connection.Kind != model.GitHub {
		return model.Refuse(model.KindNotFound, "Only a connection to GitHub can have a GitHub App.")
	}
	app, err := appOf(ctx, q, connection.ID)
	if err == nil && app.ForgeID != 0 {
		return model.Invalid("app", "this connection already has the App %s. If you have made another one on GitHub, delete it there.", app.Name)
	}
	return err
}

// signAppState makes the state that GitHub hands back. It holds for one administrator, so
// that nobody else can have them follow a link that brings a stranger's App.
func (f *Forges) signAppState(connection model.Connection, admin model.UserID, org string, expiresAt model.Time) string {
	signature := f.keys.Sign("GitHub App state", fmt.Appendf(nil, "%d %s %d %s %d", connection.ID, connection.URL, admin, org, expiresAt))
	return fmt.Sprintf("%d.%s.%s", expiresAt, base64.RawURLEncoding.EncodeToString(signature), org)
}

func (f *Forges) readAppState(connection model.Connection, in AppCallback) (org string, err error) {
	expiry, signed, _ := strings.Cut(in.State, ".")
	_, org, _ = strings.Cut(signed, ".")
	expiresAt, _ := strconv.ParseInt(expiry, 10, 64) // What is no number fails the comparison.
	switch {
	case !hmac.Equal([]byte(in.State), []byte(f.signAppState(connection, in.Admin, org, model.Time(expiresAt)))):
		return "", model.Invalid("app", "Belfry did not take this App, because you did not begin it on this page. If another administrator did, they have to finish it.")
	case model.Time(expiresAt) <= f.db.Now():
		return "", model.Invalid("app", "more than an hour has passed since you began. Delete the unfinished App on GitHub, and create it again here.")
	default:
		return org, nil
	}
}

// AppCallback is what a browser brings back from GitHub once an App exists.
type AppCallback struct {
	Admin       model.UserID
	State, Code string
}

// FinishGitHubApp fetches a new App's secrets and stores them. The connection goes on as it was until the App is installed.
func (f *Forges) FinishGitHubApp(ctx context.Context, connection model.Connection, in AppCallback) (model.GitHubApp, error) {
	// GitHub tells the secrets once, so they are stored even if the browser stops waiting.
	ctx = context.WithoutCancel(ctx)
	org, err := f.readAppState(connection, in)
	if err != nil {
		return model.GitHubApp{}, err
	}
	unlock, err := f.lockApp(ctx, connection.ID)
	if err != nil {
		return model.GitHubApp{}, err
	}
	defer unlock()
	if err := refuseAnotherApp(ctx, f.db.Queries, connection); err != nil {
		return model.GitHubApp{}, err
	}
	created, err := f.convertManifest(ctx, connection, org, in.Code)
	if err != nil {
		return model.GitHubApp{}, err
	}
	if err := f.db.Write(ctx, func(tx *db.Tx) error { return f.insertApp(ctx, tx, connection, created) }); err != nil {
		return model.GitHubApp{}, err
	}
	f.refusals.Delete(connection.ID) // GitHub's first ping came before Belfry had the secret.
	return f.GitHubApp(ctx, connection.ID)
}

func (f *Forges) convertManifest(ctx context.Context, connection model.Connection, org, code string) (github.CreatedApp, error) {
	if code == "" {
		return github.CreatedApp{}, model.Invalid("app", "GitHub sent no code, so no App was made. Create it again.")
	}
	created, err := github.ConvertManifest(ctx, connection.URL, code)
	switch {
	case rest.Is(err, rest.Missing, rest.Rejected):
		return created, model.Invalid("app", "GitHub no longer knows this code: it works once, within an hour. If GitHub lists an unfinished App, delete it. Then create it again here.")
	case err != nil:
		return created, model.Invalid("app", "Belfry could not fetch the new App: %v. Reload this page to try again.", err)
	case !strings.EqualFold(created.Org, org):
		return created, model.Invalid("app", "the App %s does not belong to the organization %s, so Belfry did not take it. Delete it on GitHub.", model.Quote(created.Name), org)
	}
	if _, err := f.newApp(connection.URL, created.AppKey); err != nil {
		return created, model.Invalid("app", "the key that GitHub gave %v", err)
	}
	return created, nil
}

func (f *Forges) insertApp(ctx context.Context, tx *db.Tx, connection model.Connection, app github.CreatedApp) error {
	row, err := connectionNamed(ctx, tx.Queries, connection.Name)
	if err != nil {
		return err
	}
	if row.ID != connection.ID || row.URL != connection.URL {
		return model.Invalid("app", "the connection has changed meanwhile. Delete the App on GitHub, and create it again here.")
	}
	checkAt := tx.Now.Add(appCheckEvery)
	err = tx.InsertGitHubApp(ctx, db.InsertGitHubAppParams{
		ConnectionID: connection.ID, ForgeID: app.ID, Name: ingest.CleanText(app.Name), PagePath: app.PagePath, OrgForgeID: app.OrgID, OrgName: app.Org,
		PrivateKey: f.keys.Seal(app.PEM), WebhookSecret: f.keys.Seal(app.WebhookSecret), ClientID: app.ClientID, ClientSecret: f.keys.Seal(app.ClientSecret),
		CheckAt: checkAt,
	})
	if err != nil {
		return fmt.Errorf("store the GitHub App of %s: %w", connection.Name, err)
	}
	return model.Wrap(tx.Schedule(db.AppQueue, int64(connection.ID), checkAt), "schedule the check of the GitHub App of %s", connection.Name)
}
