package web

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/coder/websocket"

	"belfry/app/hub/live"
	"belfry/app/model"
)

const (
	// Proxies drop a connection that has been silent for a minute.
	socketPing = 40 * time.Second
	// However busy a thread is, each page is made to ask no more often than this.
	nudgeGap = 500 * time.Millisecond
)

// sockets ends the WebSockets, which an HTTP server's shutdown neither closes nor waits for.
type sockets struct {
	stopping context.Context
	stop     context.CancelFunc
	open     sync.RWMutex // each socket holds it for reading
}

// CloseSockets closes every WebSocket, and refuses new ones.
func (s *Server) CloseSockets() {
	s.sockets.stop()
	s.sockets.open.Lock()
	defer s.sockets.open.Unlock()
}

// nudge keeps a WebSocket that only ever says "poll now".
func (s livePages) nudge(r *request, thread model.ThreadID) error {
	tab, err := s.live.Listen(r.Ctx, r.Session(), r.User(), thread)
	if err != nil {
		return err
	}
	conn, err := websocket.Accept(r.Response(), r.Request(), &websocket.AcceptOptions{OriginPatterns: []string{s.baseURL}})
	if err != nil {
		tab.Close()
		return nil //nolint:nilerr // Accept has answered with the reason
	}
	// The request ends here, which frees its deep stack and its buffers.
	s.sockets.open.RLock()
	go s.sockets.keep(tab, conn)
	return nil
}

func (s *sockets) keep(tab *live.Tab, conn *websocket.Conn) {
	defer s.open.RUnlock()
	defer tab.Close()
	defer conn.CloseNow() //nolint:errcheck // the page polls on, however this ends
	ctx := conn.CloseRead(s.stopping)
	for passOnNudge(ctx, tab, conn) == nil {
		select {
		case <-time.After(nudgeGap):
		case <-ctx.Done():
		}
	}
}

// passOnNudge sends the next nudge, or a ping if none comes.
func passOnNudge(ctx context.Context, tab *live.Tab, conn *websocket.Conn) error {
	quiet, stopWaiting := context.WithTimeout(ctx, socketPing)
	defer stopWaiting()
	err := tab.Next(quiet)
	ctx, cancel := context.WithTimeout(ctx, socketPing)
	defer cancel()
	switch {
	case err == nil:
		return conn.Write(ctx, websocket.MessageText, []byte("poll"))
	case errors.Is(err, context.DeadlineExceeded):
		return conn.Ping(ctx)
	default:
		return err
	}
}
