// Package server puts Belfry together: the database, the hub, the jobs and the web layer.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"belfry/app/config"
	"belfry/app/hub"
	"belfry/app/send"
	"belfry/app/web"
	"belfry/db"
	"belfry/jobs"
)

// Options are all that a Belfry takes from outside.
type Options struct {
	Config config.Config
	Log    *slog.Logger
	Clock  func() time.Time
	// Resolver looks up the hosts that people name. Nil means the system's.
	Resolver *net.Resolver
	// Throwaway gives up durability and slow password hashes, for a demonstration or a test.
	Throwaway bool
	// Pool is for tests that bring their own connections to the database.
	Pool db.Pool
	// ForServer is set when Start will follow. Only one server may have a database.
	ForServer bool
}

// Belfry is an open database with its hub. Start adds the rest.
type Belfry struct {
	DB   *db.DB
	Hub  *hub.Hub
	Jobs *jobs.Runner
	Web  *web.Server
	// Mailer is nil if mail is not configured.
	Mailer *send.Mailer

	cfg config.Config
	log *slog.Logger
}

// Open opens and migrates the database. It starts no work, so a command may
// use it beside a running server.
func Open(ctx context.Context, opts Options) (*Belfry, error) {
	b := &Belfry{cfg: opts.Config, log: opts.Log}
	var err error
	if b.Mailer, err = send.NewMailer(b.cfg.SMTPURL, b.cfg.MailFrom, b.cfg.SMTPHelo); err != nil {
		return nil, err
	}
	if b.DB, err = db.Open(ctx, db.Options{Path: b.cfg.DB, Clock: opts.Clock, Throwaway: opts.Throwaway, Pool: opts.Pool, ForServer: opts.ForServer}); err != nil {
		return nil, fmt.Errorf("BELFRY_DB: %w", err)
	}
	b.Hub, err = hub.New(ctx, hub.Options{
		DB:        b.DB,
		Config:    b.cfg,
		Log:       b.log,
		Resolver:  opts.Resolver,
		Throwaway: opts.Throwaway,
	})
	if err != nil {
		return nil, errors.Join(err, b.DB.Close())
	}
	return b, nil
}

// Start starts the background work and makes the web layer.
func (b *Belfry) Start(ctx context.Context) error {
	if err := b.Hub.WantAllSyncs(ctx); err != nil {
		return err
	}
	if err := b.Hub.WantAllAppChecks(ctx); err != nil {
		return err
	}
	if err := b.Hub.SpreadPolls(ctx); err != nil {
		return err
	}
	queues, err := b.queues()
	if err != nil {
		return err
	}
	timing := jobs.Timing{Sweep: b.cfg.SweepInterval, Retry: b.cfg.RetryBase}
	if b.Jobs, err = jobs.Start(ctx, b.DB, b.log, timing, queues...); err != nil {
		return err
	}
	b.Web, err = web.New(web.Options{
		Hub:       b.Hub,
		Config:    b.cfg,
		Log:       b.log,
		CheckJobs: b.Jobs.Check,
	})
	return err
}

// Close finishes the jobs in flight and closes the database.
func (b *Belfry) Close() error {
	if b.Jobs != nil {
		b.Jobs.Stop()
	}
	b.Hub.Close()
	if b.Mailer != nil {
		b.Mailer.Close()
	}
	return b.DB.Close()
}
