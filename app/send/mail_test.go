package send_test

import (
	"errors"
	"strings"
	"testing"

	"belfry/app/apptest/loopback"
	"belfry/app/apptest/smtptest"
	"belfry/app/send"
)

func mailerFor(t *testing.T, smtpURL string) *send.Mailer {
	t.Helper()
	mailer, err := send.NewMailer(smtpURL, smtptest.From, "belfry.example.com")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(mailer.Close)
	return mailer
}

var hello = send.Mail{To: "bob@example.com", Subject: "Hello", Text: "Hello, Bob", ID: "1@example.com"}

func wantRemedy(t *testing.T, what string, err error, want send.Remedy) {
	t.Helper()
	if failure, _ := errors.AsType[*send.Failure](err); failure == nil || failure.Remedy != want {
		t.Errorf("%s: got %v, want remedy %d", what, err, want)
	}
}

func TestMailArrivesUnderEachSecurityOnOneConnection(t *testing.T) {
	t.Parallel()
	for _, security := range []smtptest.Security{smtptest.Plain, smtptest.StartTLS, smtptest.ImplicitTLS} {
		server := smtptest.NewSecure(t, security)
		mailer := mailerFor(t, server.URL)
		mailer.RootCAs = server.RootCAs
		for range 3 {
			if err := mailer.Send(t.Context(), hello); err != nil {
				t.Fatalf("security %d: %v", security, err)
			}
		}
		mails := server.To(hello.To)
		if len(mails) != 3 || server.Connections() != 1 || mails[0].Header.Get("From") != smtptest.From {
			t.Errorf("security %d: %d connections, mails %+v", security, server.Connections(), mails)
		}
	}
}

func TestMailNeverFallsBackToAnUnprotectedConnection(t *testing.T) {
	t.Parallel()
	plain, untrusted := smtptest.New(t), smtptest.NewSecure(t, smtptest.StartTLS)
	wantRemedy(t, "no STARTTLS", mailerFor(t, strings.TrimSuffix(plain.URL, "?tls=off")).Send(t.Context(), hello), send.AwaitServer)
	wantRemedy(t, "an unknown certificate", mailerFor(t, untrusted.URL).Send(t.Context(), hello), send.AwaitServer)
}

func TestMailDialsAgainWhenAnIdleConnectionWasCut(t *testing.T) {
	t.Parallel()
	server := smtptest.New(t)
	mailer := mailerFor(t, server.URL)
	for range 2 {
		if err := mailer.Send(t.Context(), hello); err != nil {
			t.Fatal(err)
		}
		server.Fail(smtptest.Healthy)
	}
	if got := len(server.All()); got != 2 {
		t.Errorf("%d mails arrived", got)
	}
}

func TestMailFailuresSayWhatCanBeDone(t *testing.T) {
	t.Parallel()
	server := smtptest.New(t)
	for code, want := range map[int]send.Remedy{451: send.Retry, 550: send.GiveUp, 421: send.AwaitServer, 530: send.AwaitServer} {
		server.Answer(hello.To, code)
		wantRemedy(t, "an answer", mailerFor(t, server.URL).Send(t.Context(), hello), want)
	}
	server.Answer(hello.To, 0)
	for _, fault := range []smtptest.Fault{smtptest.Down, smtptest.Hanging, smtptest.RefuseLogin} {
		server.Fail(fault)
		wantRemedy(t, "a fault", mailerFor(t, server.URL+"&timeout=200ms").Send(t.Context(), hello), send.AwaitServer)
	}
	wantRemedy(t, "a refused connection", mailerFor(t, "smtp://"+loopback.FreeAddr(t)).Send(t.Context(), hello), send.AwaitServer)
}

func TestSubjectStaysOneLineOfText(t *testing.T) {
	t.Parallel()
	server := smtptest.New(t)
	mailer := mailerFor(t, server.URL)
	subjects := map[string]string{"Fix\r\nBcc: x@example.com": "Fix Bcc: x@example.com"}
	for _, same := range []string{`修复 🔥 "naïve" <b>`, "=?UTF-8?q?x?=", strings.Repeat("x", 1000), strings.Repeat("é", 1000), strings.Repeat("word ", 200) + "end"} {
		subjects[same] = same
	}
	for subject, want := range subjects {
		outgoing := hello
		outgoing.Subject = subject
		if err := mailer.Send(t.Context(), outgoing); err != nil {
			t.Fatal(err)
		}
		mails := server.All()
		if got := mails[len(mails)-1]; got.Subject != want || got.Header.Get("Bcc") != "" || got.To != hello.To {
			t.Errorf("%q arrived as\n%s", subject, got.Raw)
		}
	}
}

func TestBadMailSettingsAreNamedWithoutThePassword(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ url, from, variable string }{
		{"mail.example.com:587", smtptest.From, "SMTP_URL"},
		{"smtp://me:hunter2/x@mail.example.com", smtptest.From, "SMTP_URL"},
		{"smtp://me:hunter2@mail.example.com:99999", smtptest.From, "SMTP_URL"},
		{"smtp://me:hunter2@mail.example.com?ssl=no", smtptest.From, "SMTP_URL"},
		{"smtps://me:hunter2@mail.example.com?tls=off", smtptest.From, "SMTP_URL"},
		{"smtp://mail.example.com", "", "MAIL_FROM"},
		{"smtp://mail.example.com", "Belfry", "MAIL_FROM"},
	} {
		_, err := send.NewMailer(c.url, c.from, "belfry.example.com")
		if err == nil || !strings.HasPrefix(err.Error(), c.variable+": ") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%v gave %v", c, err)
		}
	}
}

func TestMailFailuresAreToldToTheOperatorInWords(t *testing.T) {
	t.Parallel()
	failing := func(fault smtptest.Fault) string {
		server := smtptest.New(t)
		server.Fail(fault)
		return server.URL
	}
	answering := func(code int) string {
		server := smtptest.New(t)
		server.Answer(hello.To, code)
		return server.URL
	}
	plain := strings.TrimSuffix(smtptest.New(t).URL, "?tls=off")
	for want, smtpURL := range map[string]string{
		"the connection was closed":      failing(smtptest.Down),
		"no answer came in time":         failing(smtptest.Hanging) + "&timeout=200ms",
		"the user or the password":       failing(smtptest.RefuseLogin),
		"the recipient's address (550)":  answering(550),
		"try again later (451)":          answering(451),
		"does not offer the encryption":  plain,
		"does not offer an encrypted":    strings.Replace(plain, "smtp:", "smtps:", 1),
		"the certificate is self-signed": smtptest.NewSecure(t, smtptest.StartTLS).URL,
	} {
		failure, _ := errors.AsType[*send.Failure](mailerFor(t, smtpURL).Send(t.Context(), hello))
		if failure == nil || !strings.Contains(failure.Reason, want) {
			t.Errorf("want %q, got %#v", want, failure)
		}
	}
}
