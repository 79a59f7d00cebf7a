package github_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"belfry/app/forge/github"
)

// The App is public here, and a stranger's installation comes before that of its organization. GitHub's clock is years behind.
func TestCallersShareOneTokenOfTheOwnersInstallation(t *testing.T) {
	t.Parallel()
	var made atomic.Int64
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v3/app/installations", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("page") == "2" {
			_, _ = fmt.Fprint(w, `[{"id": 2, "account": {"id": 20, "login": "acme"}, "permissions": {"metadata": "read"}}]`)
			return
		}
		w.Header().Set("Link", `</app/installations?page=2>; rel="next"`)
		_, _ = fmt.Fprint(w, `[{"id": 1, "account": {"id": 10, "login": "stranger"}}]`)
	})
	mux.HandleFunc("POST /api/v3/app/installations/2/access_tokens", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Date", "Wed, 01 Jan 2020 10:00:00 GMT")
		_, _ = fmt.Fprintf(w, `{"token": "token-%d", "expires_at": "2020-01-01T11:00:00Z"}`, made.Add(1))
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	text := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	now := time.Date(2026, 3, 3, 10, 0, 0, 0, time.UTC)
	app, err := github.NewApp(server.URL, github.AppKey{ID: 7, OrgID: 20, PEM: string(text)}, func() time.Time { return now })
	if err != nil {
		t.Fatal(err)
	}
	wantToken := func(want string) {
		var callers sync.WaitGroup
		for range 8 {
			callers.Go(func() {
				if token, err := app.Token(t.Context()); token != want || err != nil {
					t.Errorf("want %s, got %q and %v", want, token, err)
				}
			})
		}
		callers.Wait()
	}
	wantToken("token-1")
	now = now.Add(54 * time.Minute)
	wantToken("token-1")
	now = now.Add(time.Minute)
	wantToken("token-2")
}
