package config

import (
	"strings"
	"testing"
)

func TestTheDefaultHeloIsTheFirstNameWithADot(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ machine, base, from, want string }{
		{"vm1.example.net", "https://belfry.example.com", "b@example.org", "vm1.example.net"},
		{"3f9a1c2b", "https://belfry.example.com:8443", "b@example.org", "belfry.example.com"},
		{"laptop.local", "http://127.0.0.1:8080", `"Belfry, Acme" <b@Example.org>`, "example.org"},
		{"localhost.localdomain", "http://[::1]:8080", "b@localhost", "belfry.localdomain"},
	} {
		cfg := Config{BaseURL: c.base, MailFrom: c.from}
		if got := cfg.defaultHelo(c.machine); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAChosenHeloIsWrittenAsSMTPWantsIt(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{
		"mail.example.com.": "mail.example.com", "192.0.2.7": "[192.0.2.7]", "[192.0.2.7]": "[192.0.2.7]",
		"2001:db8::1": "[IPv6:2001:db8::1]", "[IPv6:2001:db8::1]": "[IPv6:2001:db8::1]",
	} {
		if cfg, err := Load([]string{"SMTP_HELO=" + given}); err != nil || cfg.SMTPHelo != want {
			t.Errorf("%q: got %q, %v", given, cfg.SMTPHelo, err)
		}
	}
	for _, bad := range []string{"my host", "https://example.com", "example.com:25", "a.example\r\nRSET", "."} {
		if _, err := Load([]string{"SMTP_HELO=" + bad}); err == nil || !strings.HasPrefix(err.Error(), "SMTP_HELO: ") {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

func TestTheDefaultPushSubjectIsOneThatAppleTakesIfThereIsOne(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ base, from, want string }{
		{"https://belfry.example.com", "b@example.org", "https://belfry.example.com"},
		{"https://belfry.local", "b@example.org", "b@example.org"},
		{"https://belfry.local", "", "https://belfry.local"},
		{"http://belfry.example.com", "b@localhost", "belfry@belfry.example.com"},
		{"http://localhost:8080", "", "belfry@localhost"},
	} {
		if got := (Config{BaseURL: c.base, MailFrom: c.from}).PushSubject(); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
