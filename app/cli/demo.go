package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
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
	outside, err := demo.StartOutside()
	if err != nil {
		return err
	}
	defer outside.Close()
	cfg, err := config.Load(slices.Concat(p.Environ, outside.Environ(), []string{"BELFRY_DB=" + filepath.Join(folder, "belfry.db")}))
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", cfg.Addr)
	if err != nil {
		return fmt.Errorf("BELFRY_ADDR: %w", err)
	}
	defer listener.Close()

	var clock demo.Clock
	// The sample webhooks fail on purpose, and their warnings would bury how to sign in.
	log := slog.New(slog.NewTextHandler(p.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	b, err := server.Open(ctx, server.Options{Config: cfg, Log: log, Clock: clock.Now, Throwaway: true, ForServer: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	if err := b.Start(ctx); err != nil {
		return err
	}
	team, err := demo.Seed(ctx, demo.Stage{Hub: b.Hub, Clock: &clock, Outside: outside, Settle: b.Jobs.Settle})
	if err != nil {
		return err
	}
	fmt.Fprintf(p.Stdout, `
Belfry is serving a sample team at %s

Sign in as %s (a reviewer) or %s (the administrator), with the password %s
Everything in it is made up, no mail leaves this machine, and Ctrl+C deletes it all.

`, cfg.BaseURL, demo.Reviewer, demo.Admin, demo.Password)

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return team.Trickle(ctx, time.Tick(c.Every)) })
	group.Go(func() error { return b.Serve(ctx, listener) })
	return group.Wait()
}
