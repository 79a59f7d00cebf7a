//go:build bench

package bench

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"belfry/e2e/rig"
)

// The bare limits do only what no hub could leave out.

var plainClient = &http.Client{Timeout: patience, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// finish reads an answer to its end, and checks its status.
func finish(answer *http.Response, want int) error {
	defer answer.Body.Close()
	if answer.StatusCode != want {
		said, _ := io.ReadAll(answer.Body) // The status is the failure.
		return fmt.Errorf("%s %s: %s %s", answer.Request.Method, answer.Request.URL.Path, answer.Status, said)
	}
	_, err := io.Copy(io.Discard, answer.Body)
	return err
}

// post has a Content-Length only if body is a *bytes.Reader.
func post(url string, header http.Header, body io.Reader, want int) error {
	request, err := http.NewRequest(http.MethodPost, url, body)
	if err != nil {
		return err
	}
	request.Header = header
	answer, err := plainClient.Do(request)
	if err != nil {
		return err
	}
	return finish(answer, want)
}

// envelope has the size of a comment's webhook.
var envelope = bytes.Repeat([]byte("x"), 600)

func postSigned(r *receiver, body []byte) error {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	header := http.Header{"X-Hub-Signature-256": {"sha256=" + hex.EncodeToString(mac.Sum(nil))}}
	return post(r.URL, header, bytes.NewReader(body), http.StatusNoContent)
}

// bareRelay inserts a body into one table in a durable transaction, and posts it. It receives and parses nothing.
func bareRelay(t *testing.T, r *receiver, body []byte) func() time.Duration {
	file := openDatabase(t, filepath.Join(t.TempDir(), "bare.db"))
	file.do("CREATE TABLE bodies (body BLOB)")
	return func() time.Duration {
		time.Sleep(shortRest)
		return r.until(t, 1, func() {
			file.do("INSERT INTO bodies VALUES (?)", body)
			rig.Must(t, post(r.URL, http.Header{}, bytes.NewReader(body), http.StatusNoContent))
		})
	}
}

// bareInsert puts 10,000 small rows into one table, in one durable transaction.
func bareInsert(t *testing.T) func() time.Duration {
	file := openDatabase(t, filepath.Join(t.TempDir(), "bare.db"))
	file.do("CREATE TABLE notifications (id INTEGER PRIMARY KEY, user_id INTEGER, event_id INTEGER, reason INTEGER)")
	return func() time.Duration {
		time.Sleep(longRest)
		return timed(func() {
			tx, err := file.Begin()
			rig.Must(t, err)
			insert, err := tx.Prepare("INSERT INTO notifications (user_id, event_id, reason) VALUES (?, 1, 64)")
			rig.Must(t, err)
			defer insert.Close()
			for user := range 10_000 {
				if _, err := insert.Exec(user); err != nil {
					t.Fatal(err)
				}
			}
			rig.Must(t, tx.Commit())
		})
	}
}
