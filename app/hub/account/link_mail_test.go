package account_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/smtptest"
)

func inviteDave(root apptest.Client) apptest.Response {
	return root.TryForm("/admin/people", "login", "dave", "email", "dave@example.com", "mail", "true")
}

func TestARefusedInvitationIsShownToTheAdministrators(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root := app.SignIn("root")
	app.SMTP.Answer("dave@example.com", 550)
	inviteDave(root).Want(http.StatusOK).WantNot("on its way", "was mailed")
	const refused = "could not be mailed to dave@example.com: the server refused the recipient's address (550)"
	app.WantMail("root", 1, refused)
	root.Get("/notifications").Want(http.StatusOK, refused)
	root.Get("/admin/people/dave").Want(http.StatusOK, refused)
	root.Get("/admin/people").Want(http.StatusOK, "Mail failed")

	app.SMTP.Answer("dave@example.com", 0)
	root.TryForm("/admin/people/dave/password-link", "mail", "true")
	app.WantMails("dave", 1)
	root.Get("/admin/people/dave").Want(http.StatusOK, "was mailed to dave@example.com").WantNot("Mail failed")
	root.Get("/notifications").WantNot(refused)
}

func TestAnInvitationThatIsPutOffSaysSoUntilItIsGivenUp(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root := app.SignIn("root")
	app.SMTP.Answer("dave@example.com", 451)
	inviteDave(root)
	app.Settle()
	root.Get("/admin/people/dave").Want(http.StatusOK, "Mail delayed", "Belfry will try again")
	app.Jump(app.Config.GiveUpAfter)
	app.Advance(time.Minute)
	root.Get("/notifications").Want(http.StatusOK, "could not be mailed to dave@example.com")
}

func TestNoLinkIsSaidToBeMailedDuringAnOutage(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root, bob := app.SignIn("root"), app.SignIn("bob")
	app.SMTP.Fail(smtptest.Down)
	askForAddress(bob, "new@example.com")
	app.Settle()
	const down = "mail server is down"
	bob.Get(apptest.AccountPage).Want(http.StatusOK, down).WantNot("on its way", "was mailed")
	inviteDave(root).Want(http.StatusOK, down, "Mail delayed")
	for _, name := range []string{"carol", "nobody"} {
		app.Stranger().TryForm("/password/reset", "login", name).Want(http.StatusOK, down)
	}

	app.SMTP.Fail(smtptest.Healthy)
	app.Advance(10 * time.Minute)
	bob.Get(apptest.AccountPage).Want(http.StatusOK, "was mailed to new@example.com")
	root.Get("/admin/people/dave").Want(http.StatusOK, "was mailed to dave@example.com")
}

func TestARefusedConfirmationIsShownToItsOwnerOnly(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	app.SMTP.Answer("typo@example.com", 550)
	askForAddress(bob, "typo@example.com")
	app.WantMails("root", 0)
	bob.Get(apptest.AccountPage).Want(http.StatusOK, "could not be mailed to typo@example.com")
}
