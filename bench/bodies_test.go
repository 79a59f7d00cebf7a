//go:build bench

package bench

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"
)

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
				hook := forgeComment(1, 1+i, "A sample comment.", filler)
				if c.isText {
					hook = forgeComment(1, 1+i, filler, "")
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
				repeat(t, count, count, func(i int) error { return post(b.URL+"/hooks/"+c.connection, headers[i], bodies[i], c.want) })
			})
			strainSection.report("peak memory: 16 webhooks of 25 MB at once, "+c.name, b.peakMemory("all answered in "+span(took)), bodiesMemoryGoal)
		})
	}
}
