package cli_test

import (
	"bytes"
	"os"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/pushtest"
	"belfry/app/apptest/smtptest"
	"belfry/app/model"
	"belfry/app/send"
)

func TestTheDoctorPassesASoundInstallationAndMailsOnlyOnRequest(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	belfry(t, app.Environ(), "doctor").want(t, 0, "is sound").want(t, 0, "fits the database").want(t, 0, "lets Belfry in").
		want(t, 0, "work only on this machine").want(t, 0, "There is none, so a lost disk")
	app.WantMails("root", 0)
	belfry(t, app.Environ(), "doctor", "--mail-to", "root@example.com").want(t, 0, "took a test mail")
	app.WantMail("root", 1, "can send you mail")

	app.SMTP.Answer("nobody@example.com", 550)
	belfry(t, app.Environ(), "doctor", "--mail-to", "nobody@example.com").want(t, 1, "did not leave")
	app.SMTP.Fail(smtptest.RefuseLogin)
	belfry(t, app.Environ(), "doctor").want(t, 1, "Check the host, port, user and password in SMTP_URL")
}

func TestTheDoctorNamesTheVariableAtFault(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for variable, finding := range map[string]string{
		"BELFRY_SECRET_KEY=another sample key of more than 32 characters": "BELFRY_SECRET_KEY: this is not the key",
		"BELFRY_BASE_URL=" + hooktest.New(t).URL:                          "does not lead to a healthy Belfry",
		"BELFRY_RETRY_BASE=soon":                                          "BELFRY_RETRY_BASE",
		"MAIL_FROM=nobody":                                                "MAIL_FROM",
		"WEBHOOK_ALLOWED_HOSTS=ci.lan":                                    "WEBHOOK_ALLOWED_HOSTS",
	} {
		belfry(t, append(slices.Clone(app.Environ()), variable), "doctor").want(t, 1, finding)
	}
}

func TestTheDoctorFindsDamage(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Stop()
	conn := app.SQL()
	_, err := conn.Exec("PRAGMA foreign_keys = off; DELETE FROM orgs")
	app.Must(err)
	app.Must(conn.Close())
	belfry(t, app.Environ(), "doctor").want(t, 1, "refers to one that does not exist")

	file, err := os.ReadFile(app.Config.DB)
	app.Must(err)
	app.Must(os.WriteFile(app.Config.DB, bytes.Replace(file, []byte("carol@example.com"), []byte("karol@example.com"), 1), 0o600))
	belfry(t, app.Environ(), "doctor").want(t, 1, "users_email").want(t, 1, "restore from the replica or a backup")
}

func TestTheDoctorChecksThePushKeysEvenBeforeTheFirstStart(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Empty(), apptest.PushService(pushtest.New(t)))
	app.SetEnv("BELFRY_DB", app.Config.DB+".new")
	belfry(t, app.Environ(), "doctor").want(t, 0, "are a pair")
	other, err := send.NewVAPID()
	app.Must(err)
	app.SetEnv("VAPID_PUBLIC_KEY", other.PublicKey)
	belfry(t, app.Environ(), "doctor").want(t, 1, "does not belong to VAPID_PRIVATE_KEY")
}

func TestTheDoctorChecksEachConnection(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At(time.Now().UTC().Format("2006-01-02 15:04 UTC")))
	doctor := func() outcome { return belfry(t, app.Environ(), "doctor") }
	doctor().want(t, 0, "None is connected")

	const api = "/api/admin/connections/corp"
	forge := forgetest.New(t, model.GitLab, app.Now)
	acme := forge.Org("acme", "alice")
	repo := acme.Repo("api", true)
	app.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": forge.Kind, "url": forge.URL})
	doctor().want(t, 0, "There is no API token").want(t, 0, "No webhook has come")

	app.Admin().Put(api+"/token", apptest.JSON{"token": forgetest.Token})
	app.Admin().Post(api+"/organizations/acme/hook", nil)
	repo.OpenPull("alice", "Add rate limits", "")
	app.Settle()
	doctor().want(t, 0, "takes the token").want(t, 0, "Its last webhook came")

	forge.ExpireToken(time.Now().Add(72 * time.Hour))
	doctor().want(t, 0, "The token expires on")

	acme.DisableHooks()
	app.Admin().Post(api+"/sync", nil)
	doctor().want(t, 1, "The webhook of acme")

	forge.Fail("/api/", forgetest.Unauthorized)
	app.Admin().Try("POST", api+"/sync", nil)
	doctor().want(t, 1, "wrong, revoked or expired").want(t, 1, "The last sync failed").want(t, 1, "/admin/connections/corp")
}
