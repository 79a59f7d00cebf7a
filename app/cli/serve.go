package cli

import (
	"context"
	"fmt"
	"net"

	"belfry/app/config"
	"belfry/app/server"
)

type serveCommand struct{}

func (serveCommand) Run(ctx context.Context, p Process) error {
	return p.withBelfry(ctx, func(b *server.Belfry, cfg config.Config) error {
		// Listening comes first, so that a second server stops before it touches the first one's jobs.
		listener, err := net.Listen("tcp", cfg.Addr)
		if err != nil {
			return fmt.Errorf("BELFRY_ADDR: %w", err)
		}
		defer listener.Close()
		if err := b.Start(ctx); err != nil {
			return err
		}
		link, err := b.Hub.SetupLink(ctx)
		if err != nil {
			return err
		}
		p.logger().Info("serving", "address", listener.Addr(), "url", cfg.BaseURL, "database", cfg.DB, "version", config.Version())
		if cfg.ReplicaURL == "" {
			p.logger().Warn("there is no replica, so a lost disk loses everything since your last backup; to have one, set LITESTREAM_REPLICA_URL and run start.sh")
		} else {
			p.logger().Info("the replica is written only while Litestream runs, as it does under start.sh; `start.sh doctor` checks that")
		}
		if b.Hub.PushKey() == "" {
			p.logger().Info("push is not configured; `belfry push-keys` makes the keys")
		}
		if link != "" {
			fmt.Fprintf(p.Stdout, "\nOpen this link to create the administrator. It works once:\n\n  %s\n\n", link)
		}
		return b.Serve(ctx, listener)
	})
}
