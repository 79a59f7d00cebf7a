package notify_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/smtptest"
)

func TestAUsedUpQuotaIsTriedFourTimesAnHourAndLosesNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Env("BELFRY_GIVE_UP_AFTER", "30m"))
	app.SMTP.Refuse(smtptest.GmailQuota)
	app.As("alice").OpenPull("First").RequestReview("bob")
	app.Settle()
	for minute := range 60 {
		app.Advance(time.Minute)
		if minute%10 == 0 {
			app.As("alice").OpenPull(fmt.Sprint("Change ", minute)).RequestReview("bob", "carol")
		}
	}
	if d := app.WantDelivery("carol", "email", "pending", "sending quota is used up"); d.Attempts != 0 {
		t.Errorf("the wait cost %d attempts", d.Attempts)
	}
	if n := app.SMTP.Connections(); n != 5 {
		t.Errorf("%d connections in an hour, want the first and four more", n)
	}
	root := app.SignIn("root")
	root.Get("/notifications").Want(http.StatusOK, "sending quota is used up")

	app.SMTP.Refuse(smtptest.Refusal{})
	app.Advance(15 * time.Minute)
	app.WantMails("bob", 7)
	app.WantMails("carol", 6)
	root.Get("/notifications").WantNot("sending quota")
}

func TestARefusalOfBelfryItselfHoldsMailAndNamesItsCause(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		refusal smtptest.Refusal
		cause   string
	}{
		"Gmail's quota":         {smtptest.GmailQuota, "sending quota of the account in SMTP_URL is used up"},
		"Gmail's relay's quota": {smtptest.GmailRelayQuota, "sending quota of the account in SMTP_URL is used up"},
		"Microsoft's quota":     {smtptest.MicrosoftQuota, "sending quota of the account in SMTP_URL is used up"},
		"Amazon's quota":        {smtptest.AmazonQuota, "sending quota of the account in SMTP_URL is used up"},
		"no app password":       {smtptest.GmailOwnPassword, "wants an app password"},
		"a full mailbox":        {smtptest.MicrosoftMailboxFull, "empty its Sent Items"},
		"another's address":     {smtptest.MicrosoftSendAs, "may not send as MAIL_FROM"},
		"a throttled sender":    {smtptest.MicrosoftThrottle, "blocked the account"},
		"no password login":     {smtptest.MicrosoftNoPasswords, "password login switched off"},
		"Postfix on the sender": {smtptest.PostfixSender, "refused to send as MAIL_FROM"},
		"Postfix on the client": {smtptest.PostfixClient, "no mail from this machine"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			app.SMTP.Refuse(c.refusal)
			app.As("alice").OpenPull("Limits").RequestReview("bob")
			app.Advance(24 * time.Hour)
			app.WantDelivery("bob", "email", "pending", "not taking mail from Belfry")
			app.SignIn("root").Get("/admin/status").Want(http.StatusOK, c.cause)

			app.SMTP.Refuse(smtptest.Refusal{})
			app.Advance(15 * time.Minute)
			app.WantMail("bob", 1, "Limits")
		})
	}
}

func TestARecipientsOwnQuotaOrOddAddressHoldsNobodyElsesMail(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.SMTP.Refuse(smtptest.RecipientQuota)
	app.As("alice").OpenPull("First").RequestReview("bob")
	app.WantDelivery("bob", "email", "failed", "refused your address (552)")

	app.SMTP.Refuse(smtptest.Refusal{})
	app.AddCollaborator("sendasdenied")
	app.SMTP.Answer("sendasdenied@example.com", 550)
	app.As("alice").OpenPull("Second").RequestReview("sendasdenied")
	app.WantDelivery("sendasdenied", "email", "failed", "refused your address (550)")
	app.As("alice").OpenPull("Third").RequestReview("carol")
	app.WantMails("carol", 1)
}

func TestMailWaitsWhileItsGreetingIsRefused(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").OpenPull("First").RequestReview("bob")
	if helo := app.WantMail("bob", 1).Helo; !strings.Contains(helo, ".") {
		t.Errorf("by default Belfry greets as %q", helo)
	}

	app.SetEnv("SMTP_HELO", "belfry")
	app.Restart()
	app.As("alice").OpenPull("Second").RequestReview("bob")
	app.WantDelivery("bob", "email", "pending", "not taking mail from Belfry")
	app.SignIn("root").Get("/admin/status").Want(http.StatusOK, "SMTP_HELO")

	app.SetEnv("SMTP_HELO", "belfry.example.org")
	app.Restart()
	app.Advance(time.Minute)
	if helo := app.WantMail("bob", 2, "Second").Helo; helo != "belfry.example.org" {
		t.Errorf("Belfry greets as %q", helo)
	}
}
