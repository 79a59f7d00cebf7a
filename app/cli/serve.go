package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"belfry/app/config"
	"belfry/app/server"
)

type serveCommand struct{}

func (serveCommand) Run(ctx context.Context, p Process) (err error) {
	cfg, err := config.Load(p.Environ)
	if err != nil {
		return err
	}
	// Listen first, so that nothing is migrated or sent if the address is taken.
	listener, err := net.Listen("tcp", cfg.Addr)
	if err != nil {
		return fmt.Errorf("BELFRY_ADDR: %w", err)
	}
	defer listener.Close()
	log := p.logger()
	server.PaceCollector()
	b, err := server.Open(ctx, server.Options{Config: cfg, Log: log, Clock: time.Now, ForServer: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	if err := b.Start(ctx); err != nil {
		return err
	}
	link, err := b.Hub.SetupLink(ctx)
	if err != nil {
		return err
	}
	log.Info("serving", "address", listener.Addr(), "url", cfg.BaseURL, "database", cfg.DB, "version", config.Version())
	if cfg.ReplicaURL == "" {
		log.Warn("there is no replica, so a lost disk loses everything since your last backup; to have one, set LITESTREAM_REPLICA_URL and run start.sh")
	} else {
		log.Info("the replica is written only while Litestream runs, as it does under start.sh; `start.sh doctor` checks that")
	}
	if b.Hub.PushKey() == "" {
		log.Info("push is not configured; `belfry push-keys` makes the keys")
	}
	for _, warning := range cfg.Warnings() {
		log.Warn(warning.Finding + " " + warning.Advice)
	}
	if link != "" {
		fmt.Fprintf(p.Stdout, "\nOpen this link to create the administrator. It works once:\n\n  %s\n\n", link)
	}
	return b.Serve(ctx, listener)
}
