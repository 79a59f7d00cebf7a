package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

const (
	forgesPage     = model.ForgeTokensPath
	forgeTokensAPI = "/api/user/forge-tokens"
)

// nameForge connects the forge as corp, with neither a token nor a webhook. Bob may read acme/api there.
func nameForge(w connectiontest.World) {
	w.T.Helper()
	w.Acme.Join("bob")
	w.Repo.Grant(forgetest.Member, "bob")
	w.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": w.Forge.Kind, "url": w.Forge.URL})
}

func namedForge(t *testing.T, kind model.ForgeKind) connectiontest.World {
	w := connectiontest.NewWorld(t, kind)
	nameForge(w)
	return w
}

// pasteToken sends the first form of the page at address, with these names and values typed into it.
func pasteToken(browser apptest.Client, address string, typed ...string) apptest.Response {
	browser.App.T.Helper()
	return browser.Try(http.MethodPost, forgesPage, browser.Get(address).Form(forgesPage, typed...))
}

// bobWithToken is bob's browser, after he has pasted a token for corp.
func bobWithToken(w connectiontest.World, scopes ...string) (apptest.Client, *forgetest.OwnToken) {
	w.T.Helper()
	bob, token := w.SignIn("bob"), w.Forge.Account("bob").Token(scopes...)
	pasteToken(bob, forgesPage, "token", token.Secret).Want(http.StatusSeeOther)
	return bob, token
}

func TestAMemberPastesATokenAndNeverSeesItAgain(t *testing.T) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		nameForge(w)
		bob, token := w.SignIn("bob"), w.Forge.Account("bob").Token()
		bob.Get("/notifications").Want(http.StatusOK, "Start with your own token").WantNot("Connect a whole team")
		bob.Get(forgesPage).Want(http.StatusOK, `href="`+w.Forge.URL+"/", "Ask an administrator").WantNot("?new=")

		pasteToken(bob, forgesPage, "token", " "+token.Secret+"\n").Want(http.StatusSeeOther)
		bob.Get(forgesPage).Want(http.StatusOK, "The token works. You are bob on corp.", "Replace the token").WantNot(token.Secret, "Paste it here")
		bob.Get(apptest.AccountPage).Want(http.StatusOK, "linked as bob")
		bob.Get("/settings/first-steps").WantNot("Start with your own token")
		w.As("bob").Get(forgeTokensAPI).Want(http.StatusOK, `"forge_login":"bob"`).WantNot(token.Secret)
		if w.Settle(); strings.Contains(w.Log(), token.Secret) {
			t.Error("the token is in the log")
		}
	})
}

func TestTheScopesThatThePageNamesAreEnough(t *testing.T) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		nameForge(w)
		var scopes []string
		for _, item := range strings.Split(w.SignIn("bob").Get(forgesPage).Body, "<dt><code>")[1:] {
			scopes = append(scopes, apptest.Find(t, item, `^([^<]+)`))
		}
		if len(scopes) == 0 {
			t.Fatal("the page names no scope")
		}
		if want := w.Forge.Scopes(); !slices.Equal(scopes, want) {
			t.Errorf("the page names %q, and to comment and review takes %q", scopes, want)
		}
		bobWithToken(w, scopes...)
		w.As("bob").Get(forgeTokensAPI).Want(http.StatusOK, `"limits":[]`)
	})
}

func TestAnAdministratorNamesAForgeInTheSameStep(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	root, token := w.SignIn("root"), w.Forge.Account("alice").Token()
	root.Get("/notifications").Want(http.StatusOK, "Start with your own token", "Connect a whole team")
	const address = forgesPage + "?new=gitea"

	opened := root.Post(forgesPage+"/token-form", root.Get(address).Form(forgesPage, "url", w.Forge.URL+"/"))
	if want := w.Forge.URL + "/user/settings/applications"; opened.Location() != want {
		t.Errorf("the button leads to %q, want %q", opened.Location(), want)
	}
	pasteToken(root, address, "url", w.Forge.URL, "connection", "work", "token", "mistyped").
		Want(http.StatusUnprocessableEntity, `value="`+w.Forge.URL+`"`, `value="work"`).WantNot("mistyped")
	w.Admin().Get("/api/admin/connections").WantNot("work")

	pasteToken(root, address, "url", w.Forge.URL, "connection", "work", "token", token.Secret).Want(http.StatusSeeOther)
	root.Get("/admin/connections/work").Want(http.StatusOK, "1 person uses their own token").WantNot("Waiting for the first event")
	root.Get("/admin/connections").Want(http.StatusOK, "1 own token").WantNot("No event yet")
}

func TestAMemberCannotNameAForge(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	bob, token := w.SignIn("bob"), w.Forge.Account("bob").Token().Secret
	bob.Get(forgesPage+"?new=gitea").Want(http.StatusOK, "No forge is connected").WantNot(`name="token"`)
	bob.TryForm(forgesPage, "new", "gitea", "url", w.Forge.URL, "token", token).Want(http.StatusUnprocessableEntity, "Only an administrator").WantNot(token)
	w.As("bob").Try(http.MethodPost, forgeTokensAPI, apptest.JSON{"kind": "gitea", "url": w.Forge.URL, "token": token}).
		Want(http.StatusUnprocessableEntity, "only an administrator")
	if calls := w.Forge.Calls(""); calls > 0 {
		t.Errorf("Belfry made %d requests to an address that a member named", calls)
	}
}

func TestARefusedTokenFormSaysWhy(t *testing.T) {
	t.Parallel()
	w := namedForge(t, model.GitHub)
	root, account := w.SignIn("root"), w.Forge.Account("alice")
	const enterprise = forgesPage + "?new=github-enterprise"
	// Without an address there is no token either, so nothing could be sent to github.com.
	for _, c := range []struct {
		page  string
		typed []string
		want  string
	}{
		{forgesPage, []string{"token", " "}, "Is required"},
		{forgesPage, []string{"token", "two words"}, "a single word"},
		{forgesPage, []string{"token", forgetest.OwnTokenPrefix + "mistyped"}, "refused"},
		{forgesPage, []string{"token", account.Token("gist").Secret}, "the scope notifications"},
		{forgesPage, []string{"token", account.FineGrainedToken().Secret}, "only to classic ones"},
		{forgesPage, []string{"connection", "gone", "token", account.Token().Secret}, "no connection"},
		{enterprise, []string{"url", ""}, `id="add-github-enterprise-url-help"`},
		{enterprise, []string{"url", "ftp://127.0.0.1"}, "http"},
		{enterprise, []string{"url", w.Forge.URL + "/other", "connection", "corp"}, "is the name of another forge"},
		{enterprise, []string{"url", w.Forge.URL + "/other", "connection", "No good!"}, "letters"},
	} {
		pasteToken(root, c.page, c.typed...).Want(http.StatusUnprocessableEntity, c.want).WantNot(forgetest.OwnTokenPrefix)
	}
	w.Admin().Get(forgeTokensAPI).Want(http.StatusOK, `"items":[]`)
}

func TestATokenIsNotKeptForSomeoneWhoWasSignedOut(t *testing.T) {
	t.Parallel()
	w := namedForge(t, model.Gitea)
	token := w.Forge.Account("bob").Token().Secret
	answer := w.Stranger().TryForm(forgesPage, "connection", "corp", "token", token).WantNot(token)
	if !asksToSignIn(answer) || strings.Contains(fmt.Sprint(answer.Header), token) {
		t.Errorf("want to be asked to sign in, without the token; got %d %v", answer.Status, answer.Header)
	}
}

func TestThePageSaysWhatANarrowTokenCannotDo(t *testing.T) {
	t.Parallel()
	bob, _ := bobWithToken(namedForge(t, model.GitHub), "notifications")
	bob.Get(forgesPage).Want(http.StatusOK, "cannot read private repositories", "Mark on GitHub too")
	bob, _ = bobWithToken(namedForge(t, model.GitLab), "read_api")
	bob.Get(forgesPage).Want(http.StatusOK, "may only read").WantNot("Mark on GitLab too")
}

func TestARefusedReplacementKeepsTheOldToken(t *testing.T) {
	t.Parallel()
	w := namedForge(t, model.Gitea)
	bob, _ := bobWithToken(w)
	pasteToken(bob, forgesPage, "token", "mistyped").Want(http.StatusUnprocessableEntity, `class="token-replace" open`, "refused")
	w.As("bob").Get(forgeTokensAPI).Want(http.StatusOK, `"refused":false`)
}

func TestMarkingOnTheForgeCanBeTurnedOffAndOn(t *testing.T) {
	t.Parallel()
	w := namedForge(t, model.Gitea)
	bob, _ := bobWithToken(w)
	bob.Post(forgesPage+"/corp/writes-back", url.Values{})
	bob.Get(forgesPage).Want(http.StatusOK, "Belfry changes nothing on corp").WantNot(" checked")
	bob.Post(forgesPage+"/corp/writes-back", url.Values{"writes_back": {"true"}})
	bob.Get(forgesPage).Want(http.StatusOK, " checked")
}

func TestRemovingATokenAsksFirstAndAStaleTabIsToldThatItIsGone(t *testing.T) {
	t.Parallel()
	w := namedForge(t, model.Gitea)
	bob, _ := bobWithToken(w)
	question := bob.TryForm(forgesPage + "/corp/delete")
	w.As("bob").Get(forgeTokensAPI).Want(http.StatusOK, "corp")

	bob.Agree(question, "Remove your token for corp?").Want(http.StatusSeeOther)
	bob.Get(forgesPage).Want(http.StatusOK, "The token is removed", "Paste it here")
	for _, form := range []string{"/corp/delete", "/corp/writes-back"} {
		bob.Post(forgesPage+form, url.Values{})
		bob.Get(forgesPage).Want(http.StatusOK, "already gone")
	}
}

func TestWhatWouldEndSomeonesTokenAsksFirst(t *testing.T) {
	t.Parallel()
	w := namedForge(t, model.Gitea)
	bob, _ := bobWithToken(w)
	root := w.SignIn("root")
	unlinkOwn := bob.Get(apptest.AccountPage).Find(`action="(/settings/account/forges/\d+[^"#]*)`)
	bob.TryForm(unlinkOwn).Want(http.StatusConflict, "Your own token for corp is removed too")
	root.TryForm(connectiontest.Page, "url", w.Forge.URL+"/moved").Want(http.StatusConflict, "1 person uses their own token", "pastes it again")
	root.TryForm(connectiontest.Page+"/identities", "account", "bob", "login", "carol").Want(http.StatusConflict, "bob’s own token for corp is removed")
	w.As("bob").Get(forgeTokensAPI).Want(http.StatusOK, `"refused":false`)

	unlink := root.Get(connectiontest.Page).Find(`action="(` + connectiontest.Page + `/identities/\d+[^"#]*)`)
	root.Agree(root.TryForm(unlink), "bob’s own token for corp is removed")
	w.As("bob").Get(forgeTokensAPI).Want(http.StatusOK, `"items":[]`)
}

func TestThePageWarnsOfATokenThatIsAboutToExpire(t *testing.T) {
	t.Parallel()
	w := namedForge(t, model.GitLab)
	bob, token := w.SignIn("bob"), w.Forge.Account("bob").Token()
	token.Expire(w.Now().Add(72 * time.Hour))
	pasteToken(bob, forgesPage, "token", token.Secret)
	bob.Get(forgesPage).Want(http.StatusOK, "The token expires on", "Replace it before then")
}
