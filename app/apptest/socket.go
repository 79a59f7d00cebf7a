package apptest

import (
	"context"
	"net/http"

	"github.com/coder/websocket"
)

// Socket is a page's WebSocket.
type Socket struct {
	app  *App
	conn *websocket.Conn
}

// TrySocket opens a WebSocket, and returns the status of the answer: 101 if it is open.
func (c Client) TrySocket(path string) (Socket, int) {
	c.App.T.Helper()
	client := &http.Client{Jar: c.jar, Transport: &c.App.transport}
	conn, answer, err := websocket.Dial(context.Background(), c.App.URL+path, &websocket.DialOptions{HTTPClient: client, HTTPHeader: c.header}) //nolint:bodyclose // Dial sees to that
	if answer == nil {
		c.App.Must(err)
	}
	if err == nil {
		c.App.T.Cleanup(func() { _ = conn.CloseNow() })
	}
	return Socket{c.App, conn}, answer.StatusCode
}

// Socket opens a WebSocket, which must succeed.
func (c Client) Socket(path string) Socket {
	c.App.T.Helper()
	socket, status := c.TrySocket(path)
	if status != http.StatusSwitchingProtocols {
		c.App.T.Fatalf("the socket %s answered %d", path, status)
	}
	return socket
}

// next waits for a nudge or for the end of the connection.
func (s Socket) next() (isNudge bool) {
	s.app.T.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, message, err := s.conn.Read(ctx)
	s.app.Must(ctx.Err())
	if err == nil && string(message) != "poll" {
		s.app.T.Fatalf("the socket said %q", message)
	}
	return err == nil
}

// WantNudge waits until the socket says to poll.
func (s Socket) WantNudge() {
	s.app.T.Helper()
	if !s.next() {
		s.app.T.Fatal("want a nudge, but the socket closed")
	}
}

// WantClosed waits until the socket is closed, with no nudge before that.
func (s Socket) WantClosed() {
	s.app.T.Helper()
	if s.next() {
		s.app.T.Fatal("want the socket closed, but got a nudge")
	}
}
