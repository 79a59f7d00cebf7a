//go:build e2e

package operations

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"belfry/e2e/binary"
	"belfry/e2e/mailpit"
	"belfry/e2e/rig"
)

// wantDoctor checks that `belfry doctor` says each of the texts, whatever its exit code.
func (s *site) wantDoctor(texts ...string) {
	s.t.Helper()
	out, err := s.Command("doctor").CombinedOutput()
	for _, text := range texts {
		if !strings.Contains(string(out), text) {
			s.t.Errorf("the doctor (%v) does not say %q:\n%s", err, text, out)
		}
	}
}

// operator is a client that is signed in to the pages as an administrator.
func (s *site) operator() rig.Client {
	s.t.Helper()
	s.API.Post("/api/admin/users", rig.JSON{"login": "olga", "email": "olga@example.com", "password": binary.Password, "admin": true})
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := browser.PostForm(s.URL+"/login", url.Values{"login": {"olga"}, "password": {binary.Password}})
	rig.Must(s.t, err)
	defer answer.Body.Close()
	session := answer.Cookies()[0]
	return rig.Client{T: s.t, URL: s.URL, Header: http.Header{"Cookie": {session.Name + "=" + session.Value}}}
}

// awaitText waits until the answer to a GET holds text.
func (s *site) awaitText(client rig.Client, path, text string) {
	s.t.Helper()
	var body string
	if !rig.Poll(func() bool { body = string(client.Get(path).Body); return strings.Contains(body, text) }) {
		s.t.Fatalf("%s does not say %q:\n%s", path, text, body)
	}
}

func TestMailReachesMailpitOnceItsAuthorityIsTrustedAndThePasswordIsRight(t *testing.T) {
	authority := rig.NewAuthority(t)
	server := mailpit.Start(t, authority)
	s := newSite(t)
	s.Env["SMTP_URL"], s.Env["SMTP_HELO"] = server.URL("wrong"), "belfry.example.org"
	s.Serve()
	s.addTeam()
	operator := s.operator()

	const untrusted, refused = "from an authority that Belfry does not trust", "refused the user or the password in SMTP_URL (535)"
	s.mustPost(1)
	s.awaitText(operator, "/admin/status", untrusted)
	s.wantDoctor(untrusted, "SSL_CERT_DIR")

	s.Env["SSL_CERT_DIR"] = authority.Dir
	s.Restart()
	s.mustPost(1)
	s.awaitText(operator, "/admin/status", refused)
	s.wantDoctor("also trusts the certificate authorities in", refused)
	if mails := server.To("bob@example.com"); len(mails) != 0 {
		t.Fatalf("%d mails arrived without a login", len(mails))
	}

	s.Env["SMTP_URL"] = server.URL(mailpit.Password)
	s.Restart()
	s.wantDoctor("lets Belfry in as belfry.example.org")
	rig.Eventually(t, "both mails", func() bool { return len(server.To("bob@example.com")) >= 2 })
	s.Stop()
	var subjects []string
	for _, mail := range server.To("bob@example.com") {
		subjects = append(subjects, titlePattern.FindString(mail.Subject))
		if !strings.HasPrefix(mail.Received, "from belfry.example.org ") || mail.Username != "belfry" {
			t.Errorf("the account %q sent it, and it was received %s", mail.Username, mail.Received)
		}
		if link := s.URL + "/acme/api/issues/"; !strings.Contains(mail.Text, link) || !strings.Contains(mail.HTML, link) {
			t.Errorf("a part has no link:\n%s\n%s", mail.Text, mail.HTML)
		}
	}
	if slices.Sort(subjects); !slices.Equal(subjects, s.acknowledged) {
		t.Errorf("the mails are about %v, want %v", subjects, s.acknowledged)
	}
}
