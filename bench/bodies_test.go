//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

// reportMemory reports the most that a Belfry has held since its start.
func (b belfrySide) reportMemory(workload, beside string) {
	held := mebibytes(b.t, b.PID(), "VmHWM")
	report(row{workload, fmt.Sprintf("%.0f MiB", held), beside, "", "256 MiB", held <= 256})
}

// addForge connects a GitHub that has no token, and so is only heard.
func (b belfrySide) addForge(name string) {
	b.API.Post("/api/admin/connections", rig.JSON{"name": name, "kind": "github", "secret": forgetest.Secret})
}

// forgeComment is GitHub's webhook for a comment. Belfry does not read the padding.
func forgeComment(id int, text, padding string) forgetest.Request {
	now := time.Now().UTC().Format(time.RFC3339)
	return forgetest.Request{Kind: model.GitHub, Event: "issue_comment", Payload: fmt.Sprintf(`{"action":"created","padding":"%[4]s",
"repository":{"id":1,"full_name":"acme/api","owner":{"id":5,"login":"acme"}},"sender":{"id":2,"login":"alice"},
"issue":{"number":1,"title":"A sample issue","state":"open","user":{"id":2,"login":"alice"},"created_at":%[2]q,"updated_at":%[2]q},
"comment":{"id":%[1]d,"body":"%[3]s","created_at":%[2]q,"updated_at":%[2]q}}`, id, now, text, padding)}
}

// postHook sends a forge's webhook. It has a Content-Length only if body is a *bytes.Reader.
func (b belfrySide) postHook(connection string, header http.Header, body io.Reader, want int) error {
	request, err := http.NewRequest(http.MethodPost, b.URL+"/hooks/"+connection, body)
	if err != nil {
		return err
	}
	request.Header = header
	answer, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	said, err := io.ReadAll(answer.Body)
	if answer.StatusCode != want {
		return fmt.Errorf("a webhook: %s %s", answer.Status, said)
	}
	return err
}

// smallHook is the time that the answer to a small webhook takes.
func (b belfrySide) smallHook(connection string, id int) time.Duration {
	header, body := forgeComment(id, "A sample comment.", "").Signed()
	return timed(func() { rig.Must(b.t, b.postHook(connection, header, bytes.NewReader(body), http.StatusOK)) })
}

func TestLargeBodies(t *testing.T) {
	const count, size = 16, 25_000_000
	for _, c := range []struct {
		name, words, connection               string
		isText, isForm, isChunked, isUnsigned bool
		want                                  int
	}{
		{name: "as JSON", words: "sample ", connection: "corp", want: http.StatusOK},
		{name: "as a form", words: "sample ", connection: "corp", isForm: true, want: http.StatusOK},
		{name: "without Content-Length", words: "sample ", connection: "corp", isChunked: true, want: http.StatusOK},
		{name: "each one comment, as a form", words: strings.Repeat("sample ", 100) + `@bob\n`, connection: "corp", isText: true, isForm: true, want: http.StatusOK},
		{name: "unsigned", words: "sample ", connection: "corp", isUnsigned: true, want: http.StatusUnauthorized},
		{name: "to no connection", words: "sample ", connection: "unknown", isUnsigned: true, want: http.StatusNotFound},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := startBelfry(t, nil)
			b.addForge("corp")
			filler, headers, bodies := strings.Repeat(c.words, size/len(c.words)), make([]http.Header, count), make([]io.Reader, count)
			for i := range count {
				hook := forgeComment(1+i, "A sample comment.", filler)
				if c.isText {
					hook = forgeComment(1+i, filler, "")
				}
				hook.IsForm = c.isForm
				header, body := hook.Signed()
				if c.isUnsigned {
					header.Del("X-Hub-Signature-256")
				}
				if headers[i], bodies[i] = header, bytes.NewReader(body); c.isChunked {
					bodies[i] = io.MultiReader(bodies[i])
				}
			}
			took := timed(func() {
				repeat(t, count, count, func(i int) error { return b.postHook(c.connection, headers[i], bodies[i], c.want) })
			})
			b.reportMemory("16 webhooks of 25 MB at once, "+c.name, "all answered in "+span(took))
		})
	}
}
