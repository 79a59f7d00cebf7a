package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"belfry/app/web/router/spool"
)

// How long requests in flight get to finish. With the longest delivery attempt
// it stays below the 40 seconds that Litestream waits for its child.
const shutdownGrace = 15 * time.Second

// Serve answers HTTP until ctx ends, and then finishes the requests in flight.
func (b *Belfry) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           b.Web,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       spool.SendTime,
		WriteTimeout:      5 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(b.log.Handler(), slog.LevelWarn),
	}
	server.RegisterOnShutdown(b.Hub.EndListenerPolls)
	defer b.Web.CloseSockets()
	defer listener.Close() // Shutdown does not, if it comes before the server has begun
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	b.log.Info("stopping")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
