package send

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"
)

// mailServer is SMTP_URL, checked.
type mailServer struct {
	host           string
	port           int
	isImplicitTLS  bool
	policy         mail.TLSPolicy
	user, password string
	timeout        time.Duration
}

// parseMailServer never quotes the URL in an error, since it holds a password.
func parseMailServer(text string) (mailServer, error) {
	u, err := url.Parse(text)
	if err != nil || (u.Scheme != "smtp" && u.Scheme != "smtps") || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" || u.Fragment != "" {
		return mailServer{}, errors.New("must look like smtp://user:password@host:587 or smtps://user:password@host:465, with any / ? # or % in the password percent-encoded")
	}
	s := mailServer{host: u.Hostname(), isImplicitTLS: u.Scheme == "smtps", policy: mail.TLSMandatory, user: u.User.Username()}
	s.password, _ = u.User.Password()

	usualPort := "587"
	if s.isImplicitTLS {
		usualPort = "465"
	}
	if s.port, err = strconv.Atoi(cmp.Or(u.Port(), usualPort)); err != nil || s.port < 1 || s.port > 65535 {
		return s, errors.New("the port must be between 1 and 65535")
	}

	options, err := url.ParseQuery(strings.ToLower(u.RawQuery))
	if options.Get("tls") == "off" && !s.isImplicitTLS {
		s.policy = mail.NoTLS
		options.Del("tls")
	}
	s.timeout, _ = time.ParseDuration(cmp.Or(options.Get("timeout"), "20s"))
	options.Del("timeout")
	if err != nil || len(options) > 0 || s.timeout <= 0 {
		return s, errors.New("the only options are tls=off, with smtp://, and a timeout such as timeout=30s")
	}
	return s, nil
}

// client makes go-mail's client. Port, TLS and login are all set explicitly, so that go-mail guesses none of them.
func (s mailServer) client(options ...mail.Option) (*mail.Client, error) {
	options = append(options, mail.WithPort(s.port), mail.WithTLSPolicy(s.policy), mail.WithTimeout(s.timeout), mail.WithoutRset())
	if s.isImplicitTLS {
		options = append(options, mail.WithSSL())
	}
	if s.user != "" {
		// The TLS policy has been enforced by the time of the login, so the
		// mechanisms need no check of their own, which would defeat tls=off.
		options = append(options, mail.WithUsername(s.user), mail.WithPassword(s.password), mail.WithOpportunisticSMTPAuth(
			mail.SMTPAuthPlainNoEnc, mail.SMTPAuthLoginNoEnc, mail.SMTPAuthSCRAMSHA256, mail.SMTPAuthCramMD5))
	}
	client, err := mail.NewClient(s.host, options...)
	if err != nil {
		return nil, fmt.Errorf("making the mail client: %w", err)
	}
	return client, nil
}
