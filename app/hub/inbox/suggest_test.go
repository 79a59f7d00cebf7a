package inbox_test

import (
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/model"
)

var suggestedText = regexp.MustCompile(`data-before="([^"]*)"`)

func wantSuggested(t *testing.T, browser apptest.Client, typed string, want ...string) {
	t.Helper()
	list := browser.Get("/notifications/suggestions?before=" + url.QueryEscape(typed)).Want(http.StatusOK)
	got := model.Map(suggestedText.FindAllStringSubmatch(list.Body, -1), func(match []string) string { return html.UnescapeString(match[1]) })
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", typed, got, want)
	}
}

func TestSuggestionsNameOnlyWhatThePersonMayRead(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	facts := apptest.JSON{"title": "Add rate limits", "labels": []string{"bug", "needs review"}, "base": "main", "paths": []string{"billing/tax.go"}}
	app.As("alice").Open("pulls", facts).RequestReview("bob")
	app.As("alice").Put("/api/orgs/acme/teams/core/members/bob", nil)
	app.AddUser("mallory")
	bob, mallory := app.SignIn("bob"), app.SignIn("mallory")

	for typed, want := range map[string]string{
		"repo:ap": "repo:acme/api ", "-org:": "-org:acme ", "author:al": "author:alice ", "actor:al": "actor:alice ",
		"label:bug,": `label:bug,"needs review" `, "base:": "base:main ", "path:": "path:billing/", "team:": "team:core ",
	} {
		wantSuggested(t, bob, typed, want)
		wantSuggested(t, mallory, typed)
	}
	wantSuggested(t, bob, "forge:", "forge:local ")
	bob.Get("/notifications/suggestions").Want(http.StatusOK, "reason:", "Other words match the title.")
	bob.Get("/notifications/suggestions?personal=false").Want(http.StatusOK, "label:").WantNot("reason:")
}

func TestAConfidentialThreadShowsInNoSuggestionAndStartsNoRule(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "issue")
	f.PublicWatchedBy("carol")
	f.Send(f.Note("bob", "Good", nil))
	maps.Copy(f.Thread, apptest.JSON{"iid": 13, "title": "Leak", "confidential": true, "labels": []apptest.JSON{{"title": "embargo"}}})
	f.Send(f.Act("open", "bob"))
	alice, carol := f.SignIn("alice"), f.SignIn("carol")

	wantSuggested(t, alice, "label:emb", "label:embargo ")
	wantSuggested(t, carol, "label:emb")
	var preview struct {
		Items []struct {
			ThreadID int64 `json:"thread_id"`
		}
	}
	f.As("alice").Get(apptest.Rules + "/preview?filter=label:embargo").Into(&preview)
	address := fmt.Sprint("/settings/rules?thread=", preview.Items[0].ThreadID)
	alice.Get(address).Want(http.StatusOK, "Leak", "label:embargo")
	carol.Try(http.MethodGet, address, nil).Want(http.StatusNotFound).WantNot("Leak", "embargo")
}
