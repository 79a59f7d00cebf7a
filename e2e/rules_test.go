//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

// withALineForBob is a Belfry in which bob watches a repository that has one pull request.
func withALineForBob(t *testing.T, o browser.Options) (bob rig.Client, page *browser.Session) {
	belfry := binary.Start(t, nil)
	alice, bob := belfry.CreateUser("alice"), belfry.CreateUser("bob")
	alice.Post("/api/orgs", rig.JSON{"login": "acme"})
	alice.Post("/api/orgs/acme/repos", rig.JSON{"name": "api"})
	bob.Put("/api/repos/acme/api/subscription", nil)
	alice.Post("/api/repos/acme/api/pulls", rig.JSON{"title": "Add VAT", "head_sha": "a1b2c3d", "labels": []string{"needs review"}, "paths": []string{"billing/vat.go"}})
	page = browser.Start(t).Session(t, belfry.URL, o)
	page.SignIn("bob", binary.Password)
	return bob, page
}

func wantRules(t *testing.T, owner rig.Client, want string) {
	t.Helper()
	var list struct {
		Items []struct{ Filter, Action string }
	}
	owner.Get("/api/user/rules").Into(&list)
	var got []string
	for _, rule := range list.Items {
		got = append(got, rule.Filter+" → "+rule.Action)
	}
	if strings.Join(got, "; ") != want {
		t.Fatalf("the rules are %q, want %q", got, want)
	}
}

func TestARuleIsMadeFromALineInABrowser(t *testing.T) {
	for name, noScript := range map[string]bool{"with scripts": false, "without scripts": true} {
		t.Run(name, func(t *testing.T) {
			bob, page := withALineForBob(t, browser.Options{NoScript: noScript})
			press := page.Click
			if noScript {
				press = func(selector string) { page.Follow(selector) }
			}
			page.Go("/notifications")
			page.Click(".line [data-action=mute] summary")
			page.Follow(browser.Button("Rule from this"))
			page.WaitText("It matches 1 event on 1 thread.")
			page.Audit()
			press(`.rule-terms [value^=label]`)
			press(`.rule-terms [value^=path]`)
			page.Click("[name=action][value=done]")
			if noScript {
				page.Follow(browser.Button("Preview"))
			}
			page.WaitText("1 notification on 1 thread would have gone straight to Done.")
			page.Reload()
			page.DoubleClick(browser.Button("Add rule"), 100*time.Millisecond)
			page.WaitText("straight in Done, unless it is addressed to me")
			wantRules(t, bob, "repo:acme/api is:pr path:billing/** → done")

			page.Follow(browser.Button("Edit rule 1"))
			page.Fill("#filter", "is:issue")
			page.Press("\r")
			page.WaitText("The rule is saved.")
			wantRules(t, bob, "is:issue → done")
			press(browser.Button("Delete rule 1"))
			page.Follow(browser.Button("Delete the rule"))
			page.WaitText("You have no rules yet")
			page.Audit()
		})
	}
}

func TestARulesPreviewFollowsTheTypingAndNeverShowsAnOlderFilter(t *testing.T) {
	bob, page := withALineForBob(t, browser.Options{})
	for _, filter := range []string{"one", "two", "is:pr"} {
		bob.Post("/api/user/rules", rig.JSON{"filter": filter, "action": "inbox_only"})
	}
	page.Go("/settings/rules")
	page.Click("[name=action][value=done]")
	page.Fill("#filter", "lable:x")
	page.WaitText(`did you mean "label"?`)
	page.Fill("#filter", "add vat")
	page.WaitText("A rule above it takes 1 notification.")

	page.DoubleClick(browser.Button("Move rule 3 up"), 100*time.Millisecond)
	page.WaitText("It is now rule 2.")
	page.WaitIdle()
	wantRules(t, bob, "one → inbox_only; is:pr → inbox_only; two → inbox_only")
	page.Click(browser.Button("Move rule 1 down"))
	page.WaitUntil(`document.querySelector(".rule-list code").textContent == "is:pr"`)
	if focused := browser.Eval[string](page, "document.activeElement.ariaLabel"); focused != "Move rule 2 down" || page.Value("#filter") != "add vat" {
		t.Errorf("after a move the focus is on %q, and the filter is %q", focused, page.Value("#filter"))
	}
	page.Choose("#position", "1")
	page.WaitText("would have gone straight to Done.")

	page.SetOffline(true)
	page.Fill("#filter", "is:issue")
	page.WaitText("The preview could not be loaded.")
	if page.Count(".previewed-threads") > 0 {
		t.Error("the preview of the older filter is still shown")
	}
	page.SetOffline(false)
	page.TakeFaults()
	page.Click(browser.Button("Try again"))
	page.WaitText("None of your notifications match.")
}

func TestARuleThatIsBegunOutlastsTheDeletionOfAnother(t *testing.T) {
	bob, page := withALineForBob(t, browser.Options{})
	bob.Post("/api/user/rules", rig.JSON{"filter": "one", "action": "done"})
	page.Go("/settings/rules")
	page.Click("[name=action][value=follow]")
	page.Fill("#filter", "add vat")
	page.Click(browser.Button("Delete rule 1"))
	page.Follow(browser.Button("Cancel"))
	page.DoubleClick(browser.Button("Delete rule 1"), 100*time.Millisecond)
	page.Follow(browser.Button("Delete the rule"))
	page.WaitText("The rule is deleted.")
	page.Follow(browser.Button("Add rule"))
	wantRules(t, bob, "add vat → follow")
}

func TestAPreviewTakesInPathsAsTheyAreRead(t *testing.T) {
	for name, begin := range map[string]func(*browser.Session){
		"from a link": func(page *browser.Session) { page.Go("/settings/rules?action=follow&filter=path:billing/") },
		"typed": func(page *browser.Session) {
			page.Go("/settings/rules?action=follow")
			page.Fill("#filter", "path:billing/")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := connectiontest.NewStory(t, model.GitHub, forgetest.ByWebhook)
			s.Repo.OpenPullChanging("alice", "Add VAT", "billing/vat.go")
			s.Settle()
			_, release := s.Forge.Hang("/files")
			page := browser.Start(t).Session(t, s.URL, browser.Options{})
			page.SignIn("bob", apptest.Password)
			begin(page)
			page.WaitText("Reading the changed files of 1 pull request")

			// It keeps asking, and an answer with no news leaves the focus where it is.
			const previews = `performance.getEntriesByType("resource").filter(entry => entry.name.includes("/preview?")).length`
			waitForAnswers := func(count int) {
				page.WaitUntil(fmt.Sprint(previews, " >= ", browser.Eval[int](page, previews)+count))
			}
			waitForAnswers(1)
			browser.Eval[bool](page, `!document.querySelector("[data-awaits-paths] button").focus()`)
			waitForAnswers(2)
			page.WaitUntil(`document.activeElement.textContent == "Look again"`)

			release()
			page.WaitText("It would have told you of 1 event on 1 thread.")
			page.WaitGone("[data-awaits-paths]")
			if got := page.Value("#filter"); got != "path:billing/" {
				t.Errorf("the filter is now %q", got)
			}
		})
	}
}
