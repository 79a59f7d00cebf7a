package static_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"belfry/static"
)

func get(path, encoding string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	request.Header.Set("Accept-Encoding", encoding)
	static.Handler().ServeHTTP(answer, request)
	return answer
}

func TestOnlyTheCurrentVersionIsCachedForGood(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]string{
		static.URL("app.css"):      "public, max-age=31536000, immutable",
		"/static/0123abcd/app.css": "no-cache",
	} {
		if answer := get(path, ""); answer.Code != http.StatusOK || answer.Header().Get("Cache-Control") != want {
			t.Errorf("%s: %d with %q, want 200 with %q", path, answer.Code, answer.Header().Get("Cache-Control"), want)
		}
	}
	if answer := get(static.URL("missing.css"), ""); answer.Code != http.StatusNotFound {
		t.Errorf("a missing file answers %d", answer.Code)
	}
}

func TestTextIsGzippedForThoseWhoAsk(t *testing.T) {
	t.Parallel()
	reader, err := gzip.NewReader(get(static.URL("icons.svg"), "gzip, br").Body)
	if err != nil {
		t.Fatal(err)
	}
	unpacked, err := io.ReadAll(reader)
	plain := get(static.URL("icons.svg"), "").Body.String()
	if err != nil || string(unpacked) != plain || !strings.Contains(plain, `<symbol id="bell" viewBox="0 0 16 16"><path`) {
		t.Errorf("unpacked %.80q (%v), plain %.80q", unpacked, err, plain)
	}
}
