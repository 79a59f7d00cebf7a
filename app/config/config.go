// Package config reads Belfry's settings from the environment.
package config

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/caarlos0/env/v11"
	"golang.org/x/net/http/httpguts"

	"belfry/app/input"
	"belfry/app/rules"
)

// The limits on durations. Longer ones would overflow when they are multiplied.
const (
	maxDuration     = 100 * 365 * 24 * time.Hour
	maxRetryBase    = 24 * time.Hour
	maxPollInterval = 24 * time.Hour
)

const maxSpoolMB = 1 << 20

// Config is the environment, checked. The values that only a sender
// understands stay text here, and are checked when that sender is made.
type Config struct {
	Addr           string `env:"BELFRY_ADDR" envDefault:"127.0.0.1:8080"`
	BaseURL        string `env:"BELFRY_BASE_URL"` // never ends in a slash
	DB             string `env:"BELFRY_DB" envDefault:"belfry.db"`
	SecretKey      string `env:"BELFRY_SECRET_KEY"`
	ClientIPHeader string `env:"BELFRY_CLIENT_IP_HEADER"`
	ReplicaURL     string `env:"LITESTREAM_REPLICA_URL"`
	SpoolMB        int64  `env:"BELFRY_SPOOL_MB" envDefault:"256"`

	SMTPURL  string `env:"SMTP_URL"`
	MailFrom string `env:"MAIL_FROM"`
	SMTPHelo string `env:"SMTP_HELO"` // never empty

	// Go reads these two itself. They are here for `belfry doctor`.
	CertDirs string `env:"SSL_CERT_DIR"`
	CertFile string `env:"SSL_CERT_FILE"`

	VAPIDPublicKey  string `env:"VAPID_PUBLIC_KEY"`
	VAPIDPrivateKey string `env:"VAPID_PRIVATE_KEY"`
	VAPIDSubject    string `env:"VAPID_SUBJECT"`

	WebhookAllowedHosts string `env:"WEBHOOK_ALLOWED_HOSTS"`
	PushAllowedHosts    string `env:"PUSH_ALLOWED_HOSTS"`
	ChatAllowedHosts    string `env:"CHAT_ALLOWED_HOSTS"`

	BatchQuiet          time.Duration `env:"BELFRY_BATCH_QUIET" envDefault:"5m"`
	BatchMax            time.Duration `env:"BELFRY_BATCH_MAX" envDefault:"30m"`
	SweepInterval       time.Duration `env:"BELFRY_SWEEP_INTERVAL" envDefault:"1m"`
	PollInterval        time.Duration `env:"BELFRY_POLL_INTERVAL" envDefault:"1m"`
	RetryBase           time.Duration `env:"BELFRY_RETRY_BASE" envDefault:"5s"`
	WebhookTimeout      time.Duration `env:"BELFRY_WEBHOOK_TIMEOUT" envDefault:"15s"`
	GiveUpAfter         time.Duration `env:"BELFRY_GIVE_UP_AFTER" envDefault:"72h"`
	WebhookDisableAfter time.Duration `env:"BELFRY_WEBHOOK_DISABLE_AFTER" envDefault:"120h"`
	LogRetention        time.Duration `env:"BELFRY_LOG_RETENTION" envDefault:"720h"`
	HistoryRetention    time.Duration `env:"BELFRY_HISTORY_RETENTION" envDefault:"2160h"`
}

// Load reads variables in the form of os.Environ. Spaces around a value are
// dropped, and an empty value is no value. An error names the variable.
func Load(environ []string) (Config, error) {
	values := map[string]string{}
	for name, value := range env.ToMap(environ) {
		if value = strings.TrimSpace(value); value != "" {
			values[name] = value
		}
	}
	c, err := env.ParseAsWithOptions[Config](env.Options{
		Environment: values,
		FuncMap:     map[reflect.Type]env.ParserFunc{reflect.TypeFor[time.Duration](): parseDuration},
	})
	if bad, ok := errors.AsType[env.ParseError](err); ok {
		field, _ := reflect.TypeFor[Config]().FieldByName(bad.Name)
		return c, fmt.Errorf("%s: %w", field.Tag.Get("env"), bad.Err)
	}
	if err != nil {
		return c, err
	}
	err = errors.Join(c.resolveBaseURL(), c.resolveHelo(), c.checkKey(), c.checkReplica(), c.checkClientIPHeader(), c.checkRetryBase(), c.checkPollInterval(), c.checkSpool())
	return c, err
}

func parseDuration(text string) (any, error) {
	d, ok := input.ReadSpan(text)
	if !ok || d < time.Millisecond || d > maxDuration {
		return nil, fmt.Errorf("%q is not a length of time above zero and up to 100 years, such as 30s, 5m, 72h or 30d", text)
	}
	return d, nil
}

func isPort(text string) bool {
	port, err := strconv.ParseUint(text, 10, 16)
	return err == nil && port > 0
}

// resolveBaseURL checks Addr, and sets BaseURL to its canonical form. BaseURL defaults to Addr.
func (c *Config) resolveBaseURL() error {
	host, port, err := net.SplitHostPort(c.Addr)
	if err != nil || !isPort(port) {
		return fmt.Errorf("BELFRY_ADDR: %q is not a host and port such as 127.0.0.1:8080", c.Addr)
	}
	if c.BaseURL == "" {
		if host == "" {
			host = "localhost"
		}
		c.BaseURL = "http://" + net.JoinHostPort(host, port)
	}
	base, err := url.Parse(strings.ToLower(strings.TrimRight(c.BaseURL, "/")))
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") || base.String() != base.Scheme+"://"+base.Host ||
		base.Port() != "" && !isPort(base.Port()) {
		return errors.New("BELFRY_BASE_URL: must be http:// or https:// and a host, with no path, such as https://belfry.example.com")
	}
	c.BaseURL = base.String()
	return nil
}

func (c *Config) checkKey() error {
	if c.SecretKey == "" && c.ReplicaURL != "" {
		return errors.New("BELFRY_SECRET_KEY: must be set when LITESTREAM_REPLICA_URL is: the replica does not hold the key file, so a restored database would be unreadable")
	}
	if n := utf8.RuneCountInString(c.SecretKey); n > 0 && n < minKeyLength {
		return fmt.Errorf("BELFRY_SECRET_KEY: has %d characters and needs at least %d", n, minKeyLength)
	}
	return nil
}

func (c *Config) checkSpool() error {
	if c.SpoolMB < 1 || c.SpoolMB > maxSpoolMB {
		return fmt.Errorf("BELFRY_SPOOL_MB: must be a number of megabytes from 1 to %d", maxSpoolMB)
	}
	return nil
}

func (c *Config) checkReplica() error {
	if c.ReplicaURL == "" {
		return nil
	}
	// The error does not quote the value, since it may hold a password.
	if replica, err := url.Parse(c.ReplicaURL); err != nil || replica.Scheme == "" {
		return errors.New("LITESTREAM_REPLICA_URL: must be a URL such as s3://bucket/belfry or file:///mnt/backup/belfry")
	}
	return nil
}

func (c *Config) checkClientIPHeader() error {
	if c.ClientIPHeader != "" && !httpguts.ValidHeaderFieldName(c.ClientIPHeader) {
		return fmt.Errorf("BELFRY_CLIENT_IP_HEADER: %q is not the name of a header, such as X-Forwarded-For", c.ClientIPHeader)
	}
	return nil
}

func (c *Config) checkRetryBase() error {
	if c.RetryBase > maxRetryBase {
		return fmt.Errorf("BELFRY_RETRY_BASE: must be at most %s, since the longest wait is 720 times as long", maxRetryBase)
	}
	return nil
}

func (c *Config) checkPollInterval() error {
	if c.PollInterval > maxPollInterval {
		return fmt.Errorf("BELFRY_POLL_INTERVAL: must be at most %s", maxPollInterval)
	}
	return nil
}

// Secure tells whether people reach Belfry over HTTPS.
func (c Config) Secure() bool { return strings.HasPrefix(c.BaseURL, "https://") }

// Backoff is the retry schedule that follows from BELFRY_RETRY_BASE.
func (c Config) Backoff() rules.Backoff { return rules.Backoff(c.RetryBase) }
