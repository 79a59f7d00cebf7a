package config

import (
	"cmp"
	"fmt"
	"net/mail"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
)

var hostName = regexp.MustCompile(`^(?i)[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$`)

// These endings mean something only on one machine or network, or nowhere.
var localEndings = []string{"local", "localhost", "localdomain", "invalid"}

// isDomain tells whether host is a name with a dot that could mean something to others.
func isDomain(host string) bool {
	dot := strings.LastIndex(host, ".")
	return dot > 0 && hostName.MatchString(host) && !isIP(host) && !slices.Contains(localEndings, strings.ToLower(host[dot+1:]))
}

func isIP(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

// hostOf is the host of a URL or of a mail address, or empty if contact is neither.
func hostOf(contact string) string {
	contact = strings.ToLower(contact)
	if site, err := url.Parse(contact); err == nil && site.Host != "" {
		return site.Hostname()
	}
	if address, err := mail.ParseAddress(strings.TrimPrefix(contact, "mailto:")); err == nil {
		return address.Address[strings.LastIndex(address.Address, "@")+1:]
	}
	return ""
}

// resolveHelo checks SMTPHelo, or gives it a default that has a dot: many mail servers refuse a name without one.
func (c *Config) resolveHelo() error {
	name := strings.TrimSuffix(c.SMTPHelo, ".")
	switch ip, err := netip.ParseAddr(strings.TrimPrefix(strings.Trim(strings.ToLower(name), "[]"), "ipv6:")); {
	case c.SMTPHelo == "":
		machine, _ := os.Hostname() // without one, the next name is used
		c.SMTPHelo = c.defaultHelo(machine)
	case err == nil && ip.Is4():
		c.SMTPHelo = "[" + ip.String() + "]"
	case err == nil:
		c.SMTPHelo = "[IPv6:" + ip.WithZone("").String() + "]"
	case hostName.MatchString(name):
		c.SMTPHelo = name
	default:
		return fmt.Errorf("SMTP_HELO: %q is not a host name such as belfry.example.com, or an IP address", c.SMTPHelo)
	}
	return nil
}

func (c *Config) defaultHelo(machine string) string {
	for _, name := range []string{machine, hostOf(c.BaseURL), hostOf(c.MailFrom)} {
		if isDomain(name) {
			return name
		}
	}
	return "belfry.localdomain"
}

// PushSubject is whom a push service can contact: VAPID_SUBJECT, or else the best of Belfry's own addresses.
func (c Config) PushSubject() string {
	if c.VAPIDSubject != "" {
		return c.VAPIDSubject
	}
	own := []string{c.MailFrom, "belfry@" + strings.ReplaceAll(hostOf(c.BaseURL), ":", "-")}
	if c.Secure() {
		own = []string{c.BaseURL, c.MailFrom}
	}
	if i := slices.IndexFunc(own, func(contact string) bool { return isDomain(hostOf(contact)) }); i >= 0 {
		return own[i]
	}
	return cmp.Or(own...)
}

// Warning is a setting that Belfry can start with, but that a service is likely to refuse.
type Warning struct {
	Subject string // what it affects, in a word
	Finding string
	Advice  string
}

// Warnings lists those settings.
func (c Config) Warnings() []Warning {
	var warnings []Warning
	if c.SMTPURL != "" && !strings.ContainsAny(c.SMTPHelo, ".[") {
		warnings = append(warnings, Warning{
			Subject: "mail",
			Finding: fmt.Sprintf("Many mail servers refuse the name %q, because it has no dot.", c.SMTPHelo),
			Advice:  "Set SMTP_HELO to a full name, such as belfry.example.com.",
		})
	}
	if subject := c.PushSubject(); c.VAPIDPublicKey != "" && !isDomain(hostOf(subject)) {
		warnings = append(warnings, Warning{
			Subject: "push",
			Finding: fmt.Sprintf("Apple is likely to refuse every push to Safari, because Belfry's contact %s is not at a public domain.", subject),
			Advice:  "Set VAPID_SUBJECT to a real mail address of yours. Nobody has to turn push on again.",
		})
	}
	return warnings
}
