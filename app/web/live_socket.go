package web

import (
	"bufio"
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"belfry/app/hub/live"
	"belfry/app/model"
)

const (
	// Proxies drop a connection that has been silent for a minute.
	socketPing = 40 * time.Second
	// The least time between two nudges, so that a busy thread cannot make a page poll constantly.
	nudgeGap     = 500 * time.Millisecond
	socketBuffer = 128 // bytes
)

// sockets tracks the open WebSockets, because an HTTP server's shutdown neither closes them nor waits for them.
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

// openSocket upgrades the request to a WebSocket. Its only message, the nudge, tells the page to poll now.
func (p livePages) openSocket(r *request, thread model.ThreadID) error {
	tab, err := p.live.Listen(r.Ctx, r.Session(), r.User(), thread)
	if err != nil {
		return err
	}
	conn, err := websocket.Accept(smallBuffers{r.Response()}, r.Request(), &websocket.AcceptOptions{OriginPatterns: []string{p.baseURL}})
	if err != nil {
		tab.Close()
		return nil //nolint:nilerr // Accept has answered with the reason
	}
	// The socket gets its own goroutine, so that the handler can return and free the request's stack and buffers.
	p.sockets.open.RLock()
	go p.sockets.serve(tab, conn)
	return nil
}

// smallBuffers hands over a connection with buffers that fit a nudge. The server's own would take 8 KiB for every open tab.
type smallBuffers struct{ http.ResponseWriter }

func (w smallBuffers) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err != nil || buffers.Reader.Buffered() > 0 {
		return conn, buffers, err
	}
	return conn, bufio.NewReadWriter(bufio.NewReaderSize(conn, socketBuffer), bufio.NewWriterSize(conn, socketBuffer)), nil
}

func (s *sockets) serve(tab *live.Tab, conn *websocket.Conn) {
	defer s.open.RUnlock()
	defer tab.Close()
	defer conn.CloseNow() //nolint:errcheck // the page falls back to polling, however the socket ends
	ctx := conn.CloseRead(s.stopping)
	for forwardNudge(ctx, tab, conn) == nil {
		select {
		case <-time.After(nudgeGap):
		case <-ctx.Done():
		}
	}
}

// forwardNudge sends the next nudge, or a ping if none comes.
func forwardNudge(ctx context.Context, tab *live.Tab, conn *websocket.Conn) error {
	waiting, stopWaiting := context.WithTimeout(ctx, socketPing)
	defer stopWaiting()
	err := tab.Next(waiting)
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
