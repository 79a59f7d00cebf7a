package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"belfry/app/config"
	"belfry/app/demo"
	"belfry/app/server"
)

type demoCommand struct {
	Every time.Duration `default:"20s" help:"How often something happens; 0 for never."`
}

func (c demoCommand) Run(ctx context.Context, p Process) (err error) {
	folder, err := os.MkdirTemp("", "belfry-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	// The sample accounts must not send through a real mail server.
	environ := slices.DeleteFunc(slices.Clone(p.Environ), func(entry string) bool { return strings.HasPrefix(entry, "SMTP_URL=") })
	cfg, err := config.Load(append(environ, "BELFRY_DB="+filepath.Join(folder, "belfry.db")))
	if err != nil {
		return err
	}
	receiver := demo.StartReceiver()
	defer receiver.Close()
	cfg.WebhookAllowedHosts += "," + receiver.Listener.Addr().String()
	listener, err := net.Listen("tcp", cfg.Addr)
	if err != nil {
		return fmt.Errorf("BELFRY_ADDR: %w", err)
	}
	defer listener.Close()

	var clock demo.Clock
	b, err := server.Open(ctx, server.Options{Config: cfg, Log: p.logger(), Clock: clock.Now, Throwaway: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	if err := b.Start(ctx); err != nil {
		return err
	}
	team, err := demo.Seed(ctx, b.Hub, &clock, receiver.URL)
	if err != nil {
		return err
	}
	fmt.Fprintf(p.Stdout, `
Belfry is serving a sample team at %s

Sign in as %s (a reviewer) or %s (the administrator), with the password %s
Everything in it is made up, and is deleted when you press Ctrl+C.

`, cfg.BaseURL, demo.Reviewer, demo.Admin, demo.Password)

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return team.Trickle(ctx, time.Tick(c.Every)) })
	group.Go(func() error { return b.Serve(ctx, listener) })
	return group.Wait()
}
