package connection_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/model"
)

// upload is a request whose body the test sends piece by piece.
type upload struct {
	app  *apptest.App
	conn net.Conn
}

// startUpload sends a webhook's headers. Without a length the body must be sent in chunks.
func startUpload(app *apptest.App, header http.Header, length int) upload {
	conn, err := net.Dial("tcp", app.Config.Addr)
	app.Must(err)
	app.T.Cleanup(func() { conn.Close() })
	var head strings.Builder
	head.WriteString("POST /hooks/corp HTTP/1.1\r\nHost: belfry\r\n")
	app.Must(header.Write(&head))
	if length == 0 {
		head.WriteString("Transfer-Encoding: chunked\r\n\r\n")
	} else {
		fmt.Fprintf(&head, "Content-Length: %d\r\n\r\n", length)
	}
	_, err = io.WriteString(conn, head.String())
	app.Must(err)
	return upload{app, conn}
}

// send does not wait, since Belfry may not be reading. A failure shows in the answer.
func (u upload) send(text string) { go func() { _, _ = io.WriteString(u.conn, text) }() }

func (u upload) status() int {
	answer, err := http.ReadResponse(bufio.NewReader(u.conn), nil)
	if err != nil {
		return 0
	}
	defer answer.Body.Close()
	return answer.StatusCode
}

func (u upload) want(status int) {
	u.app.T.Helper()
	if got := u.status(); got != status {
		u.app.T.Fatalf("want %d, got %d", status, got)
	}
}

func TestLargeWebhooksThatOverfillTheSpoolAllTakeTheirTurn(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub, apptest.Env("BELFRY_SPOOL_MB", "1"))
	var uploads []upload
	for i := range 8 {
		comment := f.Comment("carol", strings.Repeat("word", 500_000))
		comment.IsForm = i%2 == 0
		header, body := comment.Signed()
		length, text := len(body), string(body)
		if i < 4 {
			length, text = 0, fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(body), body)
		}
		uploads = append(uploads, startUpload(f.App, header, length))
		uploads[i].send(text)
	}
	for _, u := range uploads {
		u.want(http.StatusOK)
	}

	if lines := f.Inbox("alice").Items; len(lines) != 1 || lines[0].Count != 8 {
		t.Errorf("want one line for 8 comments, got %+v", lines)
	}
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(f.Config.DB), ".belfry-*")); len(left) > 0 {
		t.Errorf("files are left: %v", left)
	}
}

func TestAStrangerWhoStallsCannotKeepWebhooksOut(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub, apptest.Env("BELFRY_SPOOL_MB", "1"))
	// Two of these fill the spool and its one body more, so the third has to wait until one is cut off.
	answers := make(chan int, 3)
	for range cap(answers) {
		stranger := startUpload(f.App, nil, model.MaxForgePayload)
		stranger.send(strings.Repeat("x", 900<<10))
		go func() { answers <- stranger.status() }()
	}
	f.Send(f.Ask("bob"))
	f.WantInbox("bob", connectiontest.InboundRequest)
	if status := <-answers; status != http.StatusRequestTimeout {
		t.Fatalf("want a stranger cut off with 408, got %d", status)
	}

	f.Thread["body"] = strings.Repeat("word", 500_000)
	f.Send(f.Ask("carol"))
	f.WantInbox("carol", connectiontest.InboundRequest)
}

func TestASlowSenderHoldsNoShareOfMemory(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.Thread["body"] = strings.Repeat("word", 3_500_000) // two of these are more than may be in memory at once
	header, body := f.Ask("bob").Signed()
	slow := startUpload(f.App, header, len(body))
	_, err := slow.conn.Write(body[:len(body)-1])
	f.Must(err)

	f.Send(f.Ask("carol"))
	f.WantInbox("carol", connectiontest.InboundRequest)
	slow.send(string(body[len(body)-1:]))
	slow.want(http.StatusOK)
}
