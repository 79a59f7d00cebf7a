package web_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/model"
)

const rulesPage = "/settings/rules"

func TestEachUsualRuleOpensAFormThatSavesIt(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Open("pulls", apptest.JSON{"title": "Guide", "head_sha": apptest.HeadSHA, "paths": []string{"docs/a.md"}})
	app.As("alice").Open("pulls", apptest.JSON{"title": "Sketch", "head_sha": apptest.HeadSHA, "draft": true}).Assign("bob").Comment("Look, @bob")
	bob := app.SignIn("bob")
	bob.Get(rulesPage).Want(http.StatusOK, "You have no rules yet")
	for _, usual := range []struct{ query, action, preview, sentence string }{
		{"action=done", "done", "None of your notifications match.", "straight in Done, unless it is addressed to me"},
		{"action=inbox_only", "inbox_only", "1 notification on 1 thread would have come with no mail, push or chat.", "even when it is addressed to me"},
		{"action=follow", "follow", "It would have told you of 1 event on 1 thread.", "Follow <code>path:docs/**</code>"},
	} {
		address := html.UnescapeString(bob.Get(rulesPage).Find(`href="(/settings/rules\?` + usual.query + `[^#]*)#`))
		page := bob.Get(address).Want(http.StatusOK, usual.preview, `value="`+usual.action+`" checked`)
		form := page.Form(rulesPage, "action", usual.action, "even_addressed", fmt.Sprint(page.Says(`name="even_addressed" value="true" checked`)))
		saved := bob.Post(rulesPage, form)
		bob.Post(rulesPage, form) // a double click
		_, anchor, _ := strings.Cut(saved.Location(), "#")
		bob.Get(rulesPage).Want(http.StatusOK, usual.sentence, `id="`+anchor+`"`)
	}
	app.WantRows("rules", 3)
	bob.Get(rulesPage).WantNot("Start another from")
	bob.Get("/settings/notifications").Want(http.StatusOK, "your 3 rules")
}

func TestARefusedRuleKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob, rule := app.SignIn("bob"), fmt.Sprint(rulesPage, "/", app.As("bob").AddRule("is:bot", "done"))
	for _, path := range []string{rulesPage, rule} {
		bob.TryForm(path, "filter", "lable:<b>", "action", "inbox_only", "even_addressed", "true").
			Want(http.StatusUnprocessableEntity, `did you mean "label"?`, `value="lable:&lt;b&gt;"`, `value="inbox_only" checked`, `value="true" checked`)
	}
	bob.TryForm(rulesPage, "filter", "is:pr").Want(http.StatusUnprocessableEntity, "Choose what the rule does", `value="is:pr"`)
	bob.Get(rulesPage+"/preview?filter=is:pul").Want(http.StatusOK, "did you mean")
}

func TestFormsOfRulesDoNoHarmWhenRepeatedOrStale(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	api, bob := app.As("bob"), app.SignIn("bob")
	first := fmt.Sprint(rulesPage, "/", api.AddRule("one", "done", apptest.JSON{"even_addressed": true}))
	api.AddRule("two", "done")
	api.AddRule("three", "done")
	edit := bob.Get(first).Want(http.StatusOK, `value="true" checked`).Form(first, "filter", "uno", "action", "done")
	for range 2 {
		bob.TryForm(first+"/move", "position", "2").Want(http.StatusSeeOther)
	}
	bob.Post(first, edit)
	api.Get(apptest.Rules).Want(http.StatusOK, `"filter":"uno","action":"done","even_addressed":false,"position":2`)

	bob.Agree(bob.TryForm(first+"/delete"), "Put “uno” straight in Done").Want(http.StatusSeeOther)
	for _, form := range []string{"/delete", "/move"} {
		bob.Get(bob.TryForm(first+form, "position", "1").Location()).Want(http.StatusOK, "That was already gone.")
	}
	bob.Get(bob.TryForm(first, "filter", "eins", "action", "done").Location()).Want(http.StatusOK, "already gone", `value="eins"`)
	app.WantRows("rules", 2)
}

func TestDeletingARuleLeadsBackToTheFormAsItWas(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob, path := app.SignIn("bob"), fmt.Sprint(rulesPage, "/", app.As("bob").AddRule("one", "done"), "/delete")
	const begun = rulesPage + "?filter=is%3Apr"
	question := bob.With("Referer", app.URL+begun).TryForm(path)
	if got := bob.Agree(question, `href="`+begun+`">Cancel`).Location(); got != begun {
		t.Errorf("it leads to %s", got)
	}
	if got := bob.TryForm(path, "back", "https://elsewhere.example"+begun).Location(); got != rulesPage {
		t.Errorf("it leads to %s", got)
	}
}

func TestARuleFromALineStartsWithItsThreadsFacts(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Open("pulls", apptest.JSON{
		"title": "Add VAT", "head_sha": apptest.HeadSHA, "base": "main", "labels": []string{"needs review"}, "paths": []string{"README.md", "billing/vat.go", "docs/vat.md"},
	}).RequestReview("bob").As("carol").Comment("Good")
	bob := app.SignIn("bob")
	address := bob.Get("/notifications").Find(`href="([^"#]*)#rule-form">Rule from this`)
	page := bob.Get(address).Want(http.StatusOK, "It matches 3 events on 1 thread.")
	if got := page.Form(rulesPage).Get("filter"); got != `repo:acme/api is:pr label:"needs review"` {
		t.Errorf("the filter is %s", got)
	}
	for _, term := range []string{"author:alice", "actor:carol", "base:main", "path:billing/**", "path:docs/**"} {
		page.Want(http.StatusOK, `name="add" value="`+term+`"`)
		bob.Get(address+"&filter=vat&add="+url.QueryEscape(term)).Want(http.StatusOK, `value="vat `+term+`"`, `name="drop" value="`+term+`"`, "on 1 thread")
	}
	bob.Get(address+"&filter=-is:pr+is:pr+vat&drop=is:pr").Want(http.StatusOK, `value="-is:pr vat"`)

	app.As("alice").Delete("/api/repos/acme/api/collaborators/bob")
	bob.Try(http.MethodGet, address, nil).Want(http.StatusNotFound).WantNot("VAT")
	bob.Get(address+"&filter=is:pr").Want(http.StatusOK, `value="is:pr"`).WantNot("VAT", "needs review")
}

func TestARuleFromABotsCommentIsAboutThatBot(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.GoPublicAndWatch("carol")
	bot := apptest.JSON{"id": 99, "login": "coverage[bot]", "type": "Bot"}
	f.Send(f.Pull("opened", "alice"), f.Event("issue_comment", "created", "alice", apptest.JSON{
		"sender": bot, "issue": f.Thread, "comment": apptest.JSON{"id": 1, "user": bot, "body": "Down by 2%"},
	}))
	carol := f.SignIn("carol")
	address := carol.Get("/notifications").Find(`href="([^"#]*)#rule-form">Rule from this`)
	carol.Get(address).Want(http.StatusOK, `value="repo:acme/api actor:coverage[bot]"`)
	carol.Get(rulesPage+"?filter=is:bot&action=done").Want(http.StatusOK, "1 notification on 1 thread would have gone straight to Done.", "coverage[bot] commented")
}
