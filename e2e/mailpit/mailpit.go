// Package mailpit runs a real mail server on loopback, which requires STARTTLS and a login.
package mailpit

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"belfry/app/apptest/loopback"
	"belfry/e2e/rig"
)

// Password is that of the server's one account.
const Password = "a-s@mple/password"

const user = "belfry"

// Mailpit is a running server. The end of the test removes it.
type Mailpit struct {
	// API's paths begin after /api/v1.
	API rig.Client

	t    testing.TB
	addr string
}

// Start runs a server whose certificate is from authority.
func Start(t testing.TB, authority rig.Authority) *Mailpit {
	t.Helper()
	dir, site := t.TempDir(), loopback.FreeAddr(t)
	m := &Mailpit{API: rig.NewClient(t, "http://"+site+"/api/v1", ""), t: t, addr: loopback.FreeAddr(t)}
	accounts := filepath.Join(dir, "accounts")
	rig.Must(t, os.WriteFile(accounts, []byte(user+":"+Password+"\n"), 0o600))
	cmd := exec.Command(rig.Mailpit(t), "--disable-version-check", "--smtp-disable-rdns", "--block-remote-css-and-fonts",
		"--database", filepath.Join(dir, "mailpit.db"), "--listen", site, "--smtp", m.addr, "--smtp-strict-rfc-headers",
		"--smtp-auth-file", accounts, "--smtp-require-starttls", "--smtp-tls-cert", authority.CertFile, "--smtp-tls-key", authority.KeyFile)
	cmd.Env = []string{"HOME=" + dir}
	rig.Start(t, cmd).WaitHTTP("http://" + site + "/readyz")
	return m
}

// URL is a value for SMTP_URL that logs in with password.
func (m *Mailpit) URL(password string) string {
	return (&url.URL{Scheme: "smtp", User: url.UserPassword(user, password), Host: m.addr}).String()
}

// Mail is a message as Mailpit has read it.
type Mail struct {
	ID, Subject, Text, HTML string
	Username                string // the account that sent it
	Received                string // the header that Mailpit added
}

// To lists the mails for an address, newest first.
func (m *Mailpit) To(address string) []Mail {
	m.t.Helper()
	var found struct{ Messages []Mail }
	m.API.Get("/search?query=" + url.QueryEscape("to:"+address)).Into(&found)
	for i := range found.Messages {
		mail := &found.Messages[i]
		m.API.Get("/message/" + mail.ID).Into(mail)
		var header struct{ Received []string }
		m.API.Get("/message/" + mail.ID + "/headers").Into(&header)
		mail.Received = header.Received[0]
	}
	return found.Messages
}
