package cli_test

import (
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/pushtest"
	"belfry/app/apptest/smtptest"
)

func TestTheDoctorAndTheServerWarnOfASubjectThatAppleRefuses(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Empty(), apptest.PushService(pushtest.New(t)))
	app.Stop()
	const warning = "Set VAPID_SUBJECT to a real mail address"
	if got := belfry(t, app.Environ(), "doctor"); strings.Contains(got.stdout, warning) {
		t.Errorf("a good subject is warned of:\n%s", got.stdout)
	}
	for _, subject := range []string{"mailto:root@localhost", "Root <root@nas.LOCAL>", "https://belfry.invalid", "https://localhost:8443"} {
		app.SetEnv("VAPID_SUBJECT", subject)
		belfry(t, app.Environ(), "doctor").want(t, 0, warning)
	}
	serveBriefly(t, app, app.Config.DB).want(t, 0, warning)
}

func TestTheDoctorSaysWhyTheMailServerRefuses(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Empty())
	app.SMTP.Refuse(smtptest.MicrosoftNoPasswords)
	belfry(t, app.Environ(), "doctor").want(t, 1, "password login switched off").want(t, 1, "5.7.30")

	app.SMTP.Refuse(smtptest.Refusal{})
	app.SetEnv("SMTP_HELO", "belfry")
	belfry(t, app.Environ(), "doctor").want(t, 0, "because it has no dot")
	belfry(t, app.Environ(), "doctor", "--mail-to", "root@example.com").want(t, 1, "which SMTP_HELO sets")
}

func TestTheDoctorFindsThatNoAuthorityCanBeRead(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Empty())
	app.SetEnv("SSL_CERT_DIR", t.TempDir())
	app.SetEnv("SSL_CERT_FILE", app.Config.DB)
	belfry(t, app.Environ(), "doctor").want(t, 1, "SSL_CERT_DIR: no certificate").want(t, 1, "SSL_CERT_FILE: no certificate")
}
