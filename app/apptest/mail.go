package apptest

import (
	"strings"

	"belfry/app/apptest/smtptest"
)

// NoMail leaves mail unconfigured.
func NoMail() Option { return Env("SMTP_URL", "") }

func (a *App) addMailServer() {
	a.SMTP = smtptest.New(a.T)
	a.SetEnv("SMTP_URL", a.SMTP.URL)
	a.SetEnv("MAIL_FROM", smtptest.From)
}

// WantMails does the work that is due, and checks that LOGIN@example.com has had exactly n mails.
func (a *App) WantMails(login string, n int) []smtptest.Mail {
	a.T.Helper()
	a.Settle()
	mails := a.SMTP.To(login + "@example.com")
	if len(mails) != n {
		var texts []string
		for _, mail := range mails {
			texts = append(texts, mail.Subject+"\n"+mail.Text)
		}
		a.T.Fatalf("%s has %d mails, want %d:\n%s", login, len(mails), n, strings.Join(texts, "\n"))
	}
	return mails
}

// WantMail checks that someone has had n mails, and that the text of the last says each of the texts.
func (a *App) WantMail(login string, n int, texts ...string) smtptest.Mail {
	a.T.Helper()
	mail := a.WantMails(login, n)[n-1]
	for _, text := range texts {
		if !strings.Contains(mail.Text, text) {
			a.T.Fatalf("%s's mail does not say %q:\n%s", login, text, mail.Text)
		}
	}
	return mail
}
