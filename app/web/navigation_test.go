package web_test

import (
	"net/http"
	"regexp"
	"slices"
	"testing"

	"belfry/app/apptest"
)

var (
	settingsTabs = regexp.MustCompile(`(?s)<nav class="tabs" aria-label="Settings">.*?</nav>`)
	tabLink      = regexp.MustCompile(`<a href="([^"]+)"( aria-current="page")?`)
)

func TestEverySettingsPageHasTheSameTabsAndMarksItsOwn(t *testing.T) {
	t.Parallel()
	bob := apptest.New(t).SignIn("bob")
	bob.TryForm("/settings/rules", "filter", "is:bot", "action", "follow").Want(http.StatusSeeOther)
	all := []string{"/settings/notifications", "/settings/rules", "/settings/chat", "/settings/forges", "/settings/account", "/settings/first-steps"}
	wantTabs := func(page apptest.Response, want string) {
		t.Helper()
		var tabs, current []string
		for _, link := range tabLink.FindAllStringSubmatch(settingsTabs.FindString(page.Body), -1) {
			if tabs = append(tabs, link[1]); link[2] != "" {
				current = append(current, link[1])
			}
		}
		if !slices.Equal(tabs, all) || !slices.Equal(current, []string{want}) {
			t.Errorf("a page of %s has the tabs %v and marks %v", want, tabs, current)
		}
	}
	for _, path := range all {
		wantTabs(bob.Get(path), path)
	}
	wantTabs(bob.Get("/settings/rules/1"), "/settings/rules")
	wantTabs(bob.TryForm("/settings/account/timezone", "timezone", "Mars/Olympus").Want(http.StatusUnprocessableEntity), "/settings/account")
}

func TestHoursPausesTheGridAndMutesShareAPageThatLinksToEach(t *testing.T) {
	t.Parallel()
	page := apptest.New(t).SignIn("bob").Get("/settings/notifications")
	for _, part := range []string{"pause", "schedule", "mutes", "digest", "preferences", "channels"} {
		page.Want(http.StatusOK, `id="`+part+`"`, `href="#`+part+`"`)
	}
}

func TestTheGridSpeaksOfTheDailyDigestOnlyWhileItIsOn(t *testing.T) {
	t.Parallel()
	bob := apptest.New(t).SignIn("bob")
	const page, digest, daily = "/settings/notifications", "Digest gathers one thread’s news into one message", "Your daily digest is on"
	bob.Get(page).Want(http.StatusOK, digest).WantNot(daily)
	bob.TryForm(page+"/digest", "daily", "true", "at", "08:30").Want(http.StatusSeeOther)
	bob.Get(page).Want(http.StatusOK, digest, daily, "until 08:30 each day")
}

func TestAWebhooksAdvancedSettingsAreFoldedUnlessOneIsInUse(t *testing.T) {
	t.Parallel()
	root := apptest.New(t).SignIn("root")
	const folded, open = `id="advanced">`, `id="advanced" open>`
	root.Get("/acme/api/webhooks/new").Want(http.StatusOK, folded)
	refused := func(fields ...string) apptest.Response {
		return root.TryForm("/acme/api/webhooks", append(fields, "url", "no address", "content_type", "json", "scope", "all")...)
	}
	refused().Want(http.StatusUnprocessableEntity, folded)
	for name, value := range map[string]string{"ordered": "true", "insecure_ssl": "true", "headers": "X-Key: 1"} {
		refused(name, value).Want(http.StatusUnprocessableEntity, open)
	}
}

func TestDeletingAConnectionUnfoldsOnlyForItsOwnRefusal(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": "gitea", "url": "https://git.example.com", "secret": "a sample secret"})
	root := app.SignIn("root")
	root.TryForm("/admin/connections/corp", "url", "no address").Want(http.StatusUnprocessableEntity, `id="delete">`)
	root.TryForm("/admin/connections/corp/delete", "confirm", "crop").Want(http.StatusUnprocessableEntity, `id="delete" open>`, `aria-invalid="true"`)
}
