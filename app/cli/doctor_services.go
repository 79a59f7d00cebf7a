package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"belfry/app/input"
	"belfry/app/netfault"
	"belfry/app/send"
)

func (d *doctor) checkBaseURL(ctx context.Context) {
	const subject = "base URL"
	if err := getHealth(ctx, d.cfg.BaseURL); err != nil {
		if d.isServing(ctx) {
			d.fail(subject, "Check BELFRY_BASE_URL, its DNS record and your proxy. Every link in a mail starts with it.", "%s does not lead to a healthy Belfry: %v", d.cfg.BaseURL, err)
		} else {
			d.warn(subject, "Start Belfry, and run this again.", "Nothing listens on %s, so %s cannot be checked.", d.cfg.Addr, d.cfg.BaseURL)
		}
		return
	}
	base, _ := url.Parse(d.cfg.BaseURL)
	switch ip := net.ParseIP(base.Hostname()); {
	case base.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified():
		d.warn(subject, "Set BELFRY_BASE_URL to the address that people and forges use.", "%s answers, but links to it work only on this machine.", base)
	case !d.cfg.Secure():
		d.warn(subject, "Put a proxy with a certificate in front, and set BELFRY_BASE_URL to its https:// address.", "%s answers, but passwords travel unencrypted and browsers refuse push.", base)
	case d.cfg.ClientIPHeader == "":
		d.warn(subject, "Set BELFRY_CLIENT_IP_HEADER to the header that your proxy sets, such as X-Forwarded-For.", "%s answers, but all visitors count as one address when sign-ins fail.", base)
	default:
		d.pass(subject, "%s answers.", base)
	}
}

func getHealth(ctx context.Context, base string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base+"/healthz", nil)
	if err != nil {
		return err
	}
	request.Close = true
	response, err := (&http.Client{Timeout: doctorTimeout}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 80))
	if err != nil {
		return err
	}
	if string(body) != "ok\n" {
		return fmt.Errorf("/healthz answers %d %q", response.StatusCode, body)
	}
	return nil
}

func (d *doctor) isServing(ctx context.Context) bool {
	conn, err := (&net.Dialer{Timeout: doctorTimeout}).DialContext(ctx, "tcp", d.cfg.Addr)
	if err != nil {
		return false
	}
	return conn.Close() == nil
}

func (d *doctor) checkMail(ctx context.Context, to string) {
	mailer, err := send.NewMailer(d.cfg.SMTPURL, d.cfg.MailFrom, d.cfg.SMTPHelo)
	switch {
	case err != nil:
		d.fail("mail", "Correct that variable.", "%v", err)
		return
	case mailer == nil && to != "":
		d.fail("mail", "Set SMTP_URL and MAIL_FROM.", "There is no server to send the test mail through.")
		return
	case mailer == nil:
		d.warn("mail", "To send it, set SMTP_URL and MAIL_FROM.", "Mail is not configured.")
		return
	}
	defer mailer.Close()
	ctx, cancel := context.WithTimeout(ctx, doctorTimeout)
	defer cancel()
	if err := mailer.Check(ctx); err != nil {
		d.fail("mail", loginAdvice(err), "Belfry cannot get in: %s", mailTrouble(err))
	} else if to == "" {
		d.pass("mail", "The server lets Belfry in as %s. --mail-to ADDRESS sends a test mail.", d.cfg.SMTPHelo)
	} else if err := d.sendTestMail(ctx, mailer, to); err != nil {
		d.fail("mail", "Check the address, and that this server may send as MAIL_FROM.", "The test mail did not leave: %s", mailTrouble(err))
	} else {
		d.pass("mail", "The server took a test mail for %s.", to)
	}
}

func loginAdvice(err error) string {
	if netfault.IsCertificate(err) {
		return "Check the host in SMTP_URL. To trust a private certificate authority, put its certificate in a folder and name that in SSL_CERT_DIR."
	}
	return "Check the host, port, user and password in SMTP_URL. In a password, write @ as %40."
}

// mailTrouble gives the cause in Belfry's words, and then in the server's.
func mailTrouble(err error) string {
	if failure, ok := errors.AsType[*send.Failure](err); ok {
		return fmt.Sprintf("%s. In full: %v", failure.Reason, failure.Err)
	}
	return err.Error()
}

func (d *doctor) sendTestMail(ctx context.Context, mailer *send.Mailer, to string) error {
	address, err := input.ParseEmail("--mail-to", to)
	if err != nil {
		return err
	}
	return mailer.Send(ctx, send.Mail{
		To: address, Subject: "A test mail from Belfry", Date: time.Now(), ID: rand.Text() + "@" + mailer.Domain(),
		Text: "The Belfry at " + d.cfg.BaseURL + " can send you mail.\n",
	})
}

// checkPush only reports. hub.CheckSettings has already verified that the two keys are a pair.
func (d *doctor) checkPush() {
	if d.cfg.VAPIDPublicKey == "" {
		d.warn("push", "To send it, set the two variables that belfry push-keys prints.", "Push is not configured.")
	} else {
		d.pass("push", "VAPID_PUBLIC_KEY and VAPID_PRIVATE_KEY are a pair.")
	}
}
