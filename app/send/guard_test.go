package send_test

import (
	"errors"
	"net"
	"net/netip"
	"strings"
	"testing"

	"belfry/app/apptest/hooktest"
	"belfry/app/send"
)

// The tests in this file open no connection: Parse is pure, and Check only asks the stub resolver.

func newGuard(t *testing.T, allowed ...string) *send.Guard {
	t.Helper()
	guard, err := send.NewGuard("WEBHOOK_ALLOWED_HOSTS", allowed)
	if err != nil {
		t.Fatal(err)
	}
	guard.Resolver = hooktest.Resolver(func(string) netip.Addr { return netip.Addr{} })
	return guard
}

func lastOf(prefix netip.Prefix) netip.Addr {
	bytes := prefix.Addr().AsSlice()
	for bit := prefix.Bits(); bit < len(bytes)*8; bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(bytes)
	return last
}

func TestGuardRefusesBothEndsOfEveryRangeThatIsNotPublic(t *testing.T) {
	t.Parallel()
	guard := newGuard(t)
	for text := range strings.FieldsSeq(`0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12
		192.0.0.0/24 192.0.2.0/24 192.31.196.0/24 192.52.193.0/24 192.88.99.0/24 192.168.0.0/16 192.175.48.0/24
		198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/4 240.0.0.0/4 168.63.129.16/32
		::/3 4000::/2 8000::/1 ::1/128 64:ff9b::/96 2001::/23 2001:db8::/32 2002::/16 2620:4f:8000::/48 3fff::/20`) {
		prefix := netip.MustParsePrefix(text)
		for _, addr := range []netip.Addr{prefix.Addr(), lastOf(prefix)} {
			entry := net.JoinHostPort(addr.String(), "443")
			_, err := guard.Parse("https://" + entry + "/hook")
			if blocked, ok := errors.AsType[*send.BlockedError](err); !ok || blocked.Entry != entry {
				t.Errorf("%s in %s: got %v, want it blocked", addr, prefix, err)
			}
		}
	}
}

func TestGuardRefusesOtherSpellingsAndSchemes(t *testing.T) {
	t.Parallel()
	guard := newGuard(t)
	for _, raw := range []string{
		"http://2130706433/", "http://0x7f.1/", "http://0x7F000001/", "http://0177.0.0.1/", "http://127.1/", "http://127.0.0.1./",
		"http://[::ffff:127.0.0.1]/", "http://[::ffff:7f00:1]/", "http://[fe80::1%25eth0]/", "http://１２７.０.０.１/",
		"http://localhost/", "http://localhost./", "http://LOCALHOST:8080/", "http://app.localhost/", "http://ｌocalhost/",
		"http://example.com@127.0.0.1/", "ftp://example.com/", "file:///etc/passwd", "javascript:alert(1)", "example.com/hook",
		"http:///hook", "http://example.com:0/", "http://example.com:70000/", "http://exa mple.com/", "",
	} {
		if _, err := guard.Parse(raw); err == nil {
			t.Errorf("%q passes", raw)
		}
	}
}

func TestGuardPassesWhatIsPublic(t *testing.T) {
	t.Parallel()
	guard := newGuard(t)
	for _, raw := range []string{
		"https://example.com/hook", " HTTPS://Example.COM.:8443/hook?a=b\n", "http://user:pass@ci_1.example.com/",
		"https://bücher.example/", "https://r3--x.example/", "http://172.32.0.0/", "http://100.128.0.0/", "http://[2600::]/",
	} {
		if _, err := guard.Parse(raw); err != nil {
			t.Errorf("%q: %v", raw, err)
		}
	}
}

func TestAnAllowedHostIsOneHostAndOnePort(t *testing.T) {
	t.Parallel()
	guard := newGuard(t, " ci.lan:8080", "", "[::1]:443 ")
	guard.Resolver = hooktest.Resolver(func(string) netip.Addr { return netip.MustParseAddr("127.0.0.1") })
	for _, raw := range []string{"http://ci.lan:8080/", "http://CI.lan:8080/", "http://ci.lan.:8080/", "https://[0::1]/"} {
		if _, err := guard.Check(t.Context(), raw); err != nil {
			t.Errorf("%s: %v", raw, err)
		}
	}
	_, err := guard.Check(t.Context(), "http://ci.lan:8081/")
	if err == nil || !strings.Contains(err.Error(), "add ci.lan:8081 to WEBHOOK_ALLOWED_HOSTS") {
		t.Errorf("another port gives %v, want a refusal that names the entry", err)
	}
}

func TestABadEntryIsAnErrorThatNamesItsVariable(t *testing.T) {
	t.Parallel()
	for _, entry := range []string{"ci.lan", "ci.lan:", ":8080", "ci.lan:http", "http://ci.lan:8080", "*.lan:80", "::1"} {
		_, err := send.NewGuard("PUSH_ALLOWED_HOSTS", []string{"ok.lan:1", entry})
		if err == nil || !strings.HasPrefix(err.Error(), `PUSH_ALLOWED_HOSTS: "`+entry+`"`) {
			t.Errorf("%q gives %v", entry, err)
		}
	}
}

func TestANameThatDoesNotResolveYetMayBeSaved(t *testing.T) {
	t.Parallel()
	if _, err := newGuard(t).Check(t.Context(), "https://soon.test/"); err != nil {
		t.Error(err)
	}
}
