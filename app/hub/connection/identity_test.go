package connection_test

import (
	"fmt"
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// worldWithDave has dave, who made his account by signing in, and the browsers of dave and root.
func worldWithDave(t *testing.T) (w connectiontest.World, dave, root apptest.Client) {
	t.Parallel()
	w = connectiontest.NewWorld(t, model.Gitea)
	w.Acme.Team("api", "dave", "bob")
	w.Connect("bob")
	w.OpenSignIn("corp")
	dave = join(w, "dave")
	w.Sync()
	return w, dave, w.SignIn("root")
}

func unlinkPath(w connectiontest.World, login string) string {
	return fmt.Sprint("/admin/people/", login, "/untie/corp/", w.Forge.ID(login))
}

const suspendedDave = "users WHERE login = 'dave' AND suspended_at IS NOT NULL"

func TestMovingALinkNamesWhoWillBeSignedInAsWhom(t *testing.T) {
	w, _, root := worldWithDave(t)
	linkedTo := func(login string) {
		t.Helper()
		w.WantRows(fmt.Sprintf("people p JOIN users u ON u.id = p.user_id WHERE p.forge_id = %d AND u.login = '%s'", w.Forge.ID("bob"), login), 1)
	}
	root.TryForm("/admin/people/bob/tie", "connection", "corp", "account", "bob").Want(http.StatusSeeOther)
	root.TryForm(connectiontest.Page+"/identities", "account", "bob", "login", "root").Want(http.StatusConflict, "bob on corp to root?", "rights of an administrator")
	question := root.TryForm("/admin/people/carol/tie", "connection", "corp", "account", "bob")
	linkedTo("bob")

	w.Admin().Put(fmt.Sprint(connectiontest.API, "/identities/", w.Forge.ID("bob")), apptest.JSON{"login": "alice"})
	question = root.Agree(question, "Belfry account bob now", "signed in to Belfry as carol")
	linkedTo("alice")
	root.Agree(question, "Belfry account alice now").Want(http.StatusSeeOther)
	linkedTo("carol")

	// Tabs that still show the link to bob.
	root.Get(root.TryForm(unlinkPath(w, "bob")).Location()).Want(http.StatusOK, "already gone")
	root.TryForm(fmt.Sprint(connectiontest.Page, "/identities/", w.Forge.ID("bob"), "/untie"), "linked_to", "bob")
	linkedTo("carol")
}

func TestRemovingTheTokenNamesWhoCanReadAgain(t *testing.T) {
	w, _, root := worldWithDave(t)
	w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
	w.Settle()
	w.Acme.Remove("bob")
	w.Sync()
	question := root.TryForm(connectiontest.Page + "/token/delete")
	w.WantInbox("bob")
	root.Agree(question, "including people who were removed").Want(http.StatusSeeOther)
	w.WantInbox("bob", connectiontest.WorldRequest)
}

func TestARestoredLeaverIsSuspendedAgain(t *testing.T) {
	w, _, root := worldWithDave(t)
	w.Acme.Remove("dave")
	w.Sync()
	root.Get("/admin/people/dave").Want(http.StatusOK, "lasts only until the next sync")
	root.Agree(root.TryForm("/admin/people/dave/restore"), "suspends the account once more")
	w.WantRows(suspendedDave, 0)
	w.Notices().WantNot("is suspended")

	w.Forge.Fail("/members", forgetest.Forbidden)
	w.Sync()
	w.WantRows(suspendedDave, 0)
	w.Forge.Mend()
	w.Sync()
	w.WantRows(suspendedDave, 1)
	w.Notices().Want(http.StatusOK, "dave belongs to no admitted organization")
	w.Admin().Delete("/api/admin/users/dave")
	w.Notices().WantNot("dave")
}

func TestWhoLeavesWhileSuspendedIsALeaverOnceRestored(t *testing.T) {
	w, _, root := worldWithDave(t)
	root.Post("/admin/people/dave/suspend", nil)
	w.Acme.Remove("dave")
	w.Sync()
	root.ConfirmForm("/admin/people/dave/restore")
	w.Sync()
	w.WantRows(suspendedDave, 1)
}

func TestAnUnlinkedAccountIsALeaverUntilItIsLinkedAgain(t *testing.T) {
	w, dave, root := worldWithDave(t)
	dave.TryForm(dave.Get(apptest.AccountPage).Find(`action="(\S+/untie)"`)).Want(http.StatusUnprocessableEntity, "must stay linked", "Mail address")
	root.TryForm(unlinkPath(w, "bob")).Want(http.StatusSeeOther) // he has a password, and an administrator made his account
	root.Agree(root.TryForm(unlinkPath(w, "dave")), "the next sync that can list their members suspends it")
	w.Sync()
	w.WantRows(suspendedDave, 1)
	w.SignIn("bob")

	root.TryForm("/admin/people/dave/tie", "connection", "corp", "account", "dave").Want(http.StatusSeeOther)
	w.WantRows(suspendedDave, 0)
}

func TestDeletingAConnectionMakesNoLeavers(t *testing.T) {
	w, dave, _ := worldWithDave(t)
	w.Admin().Delete(connectiontest.API)
	w.Connect()
	w.OpenSignIn("corp")
	w.Sync().Want(http.StatusOK)
	dave.Get("/notifications").Want(http.StatusOK)
}

func TestDeletingAnotherConnectionLeavesALeaverOne(t *testing.T) {
	w, _, root := worldWithDave(t)
	w.Admin().Post("/api/admin/connections", apptest.JSON{"name": "lab", "kind": "gitea", "url": w.Forge.URL})
	w.Admin().Put("/api/admin/connections/lab/identities/77", apptest.JSON{"login": "dave"})
	w.Acme.Remove("dave")
	w.Sync()
	root.Get("/admin/people/dave").Want(http.StatusOK, "Suspended since")

	w.Admin().Delete("/api/admin/connections/lab")

	w.Acme.Join("dave")
	w.Sync()
	root.Get("/admin/people/dave").WantNot("Suspended since")
}

func TestUnlinkingTheOnlyWayInAsksFirst(t *testing.T) {
	w, _, root := worldWithDave(t)
	w.Acme.Join("erin")
	w.Sync()
	root.TryForm("/admin/people", "login", "erin", "email", "erin@example.com")
	root.TryForm("/admin/people/erin/tie", "connection", "corp", "account", "erin")
	erin := w.Stranger()
	erin.Get(consent(w, erin, "corp", "erin", ""))
	unlink := erin.Get(apptest.AccountPage).Find(`action="(\S+/untie)"`)

	w.SignIn("bob").TryForm(unlink).Want(http.StatusSeeOther)
	root.TryForm(unlinkPath(w, "erin")).Want(http.StatusConflict, "erin has no password")
	erin.Agree(erin.TryForm(unlink), "You have no password").Want(http.StatusSeeOther)
	erin.Get(apptest.AccountPage).WantNot("linked as")
}

func TestTheAdmittedOrganizationsChangeOnlyKnowingly(t *testing.T) {
	w, _, root := worldWithDave(t)
	const form = connectiontest.Page + "/organizations"
	w.Forge.Org("labs", "alice")
	shown := root.Get(connectiontest.Page).Find(`name="shown" value="([^"]*)"`)
	root.TryForm(form, "organizations", "ACME, labs", "shown", shown).Want(http.StatusSeeOther)

	shown = root.TryForm(form, "organizations", "acme, tools", "shown", shown).
		Want(http.StatusUnprocessableEntity, "now names acme and labs", `value="acme, tools"`).Find(`name="shown" value="([^"]*)"`)
	question := root.TryForm(form, "organizations", "labs", "shown", shown)
	w.Sync()
	w.WantRows(suspendedDave, 0)
	root.Agree(question, "Stop admitting acme?", "the sync suspends them").Want(http.StatusSeeOther)
	w.Sync()
	w.WantRows(suspendedDave, 1)
}
