package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"time"

	"belfry/app/config"
	"belfry/app/hub"
	"belfry/app/server"
)

// How long each service has to answer.
const doctorTimeout = 20 * time.Second

type doctorCommand struct {
	MailTo string `placeholder:"ADDRESS" help:"Also send a test mail to this address."`
}

// doctor examines one installation, and prints each finding as it is made.
type doctor struct {
	out      io.Writer
	environ  []string
	cfg      config.Config
	belfry   *server.Belfry // nil if it cannot be opened as it stands
	problems int
}

func (c doctorCommand) Run(ctx context.Context, p Process) error {
	d := &doctor{out: p.Stdout, environ: p.Environ}
	if err := d.loadSettings(); err != nil {
		d.fail("settings", "Correct that, and run this again.", "%v", err)
		return d.result()
	}
	if d.checkDatabase(ctx) {
		d.open(ctx)
	}
	if d.belfry != nil {
		defer d.belfry.Close()
		d.checkDisk(ctx)
	}
	d.checkCertificates()
	d.checkBaseURL(ctx)
	d.checkMail(ctx, c.MailTo)
	d.checkPush()
	for _, warning := range d.cfg.Warnings() {
		d.warn(warning.Subject, warning.Advice, "%s", warning.Finding)
	}
	if d.belfry != nil {
		d.checkForges(ctx)
		d.checkSlackBot(ctx)
	}
	d.checkReplica(ctx)
	return d.result()
}

func (d *doctor) loadSettings() (err error) {
	if d.cfg, err = config.Load(d.environ); err != nil {
		return err
	}
	return hub.CheckSettings(d.cfg)
}

// open opens Belfry as serve would, so it finds a wrong key and any value that a sender refuses.
func (d *doctor) open(ctx context.Context) {
	var err error
	d.belfry, err = server.Open(ctx, server.Options{Config: d.cfg, Log: slog.New(slog.DiscardHandler), Clock: time.Now})
	switch {
	case err != nil:
		d.fail("start", "Belfry will not start until that is corrected.", "%v", err)
	case d.cfg.SecretKey == "":
		d.pass("key", "%s fits the database. Keep a copy of it with your backups.", d.cfg.KeyFile())
	default:
		d.pass("key", "BELFRY_SECRET_KEY fits the database.")
	}
}

func (d *doctor) result() error {
	if d.problems > 0 {
		return fmt.Errorf("%d of the checks failed", d.problems)
	}
	return nil
}

func (d *doctor) pass(subject, format string, args ...any) {
	fmt.Fprintf(d.out, "%-4s  %-10s  %s\n", "ok", subject, fmt.Sprintf(format, args...))
}

// warn is for what may be intended. It does not change the exit code.
func (d *doctor) warn(subject, advice, format string, args ...any) {
	d.advise("warn", subject, fmt.Sprintf(format, args...), advice)
}

func (d *doctor) fail(subject, advice, format string, args ...any) {
	d.problems++
	d.advise("FAIL", subject, fmt.Sprintf(format, args...), advice)
}

func (d *doctor) advise(level, subject, finding, advice string) {
	fmt.Fprintf(d.out, "%-4s  %-10s  %s\n%18s%s\n", level, subject, finding, "", advice)
}
