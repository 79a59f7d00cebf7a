//go:build e2e

package operations

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

// behindTLS serves what is at target under a certificate from authority.
func behindTLS(t *testing.T, authority rig.Authority, target string) *httptest.Server {
	t.Helper()
	to, err := url.Parse(target)
	rig.Must(t, err)
	certificate, err := tls.LoadX509KeyPair(authority.CertFile, authority.KeyFile)
	rig.Must(t, err)
	server := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(to))
	server.TLS, server.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{certificate}}, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func TestAPrivateAuthorityIsTrustedForForgesAndWebhooks(t *testing.T) {
	authority, s := rig.NewAuthority(t), newSite(t)
	receiver := behindTLS(t, authority, s.receiver.URL)
	forge := behindTLS(t, authority, forgetest.New(t, model.Gitea, time.Now).URL)
	s.Env["WEBHOOK_ALLOWED_HOSTS"] += "," + receiver.Listener.Addr().String()
	s.Serve()
	s.addTeam()

	const untrusted = "from an authority that Belfry does not trust"
	alice := s.API.As("alice")
	hook := alice.Post("/api/repos/acme/api/hooks", rig.JSON{"url": receiver.URL, "events": []string{}}).Created()
	deliveries := fmt.Sprint("/api/hooks/", hook.ID, "/deliveries")
	s.awaitText(alice, deliveries, untrusted)
	s.API.Post("/api/admin/connections", rig.JSON{"name": "corp", "kind": "gitea", "url": forge.URL, "token": forgetest.Token})
	s.wantDoctor(untrusted)

	s.Env["SSL_CERT_DIR"] = authority.Dir
	s.Restart()
	s.awaitText(alice, deliveries, `"status":"delivered"`)
	s.API.Post("/api/admin/connections/corp/sync", nil)
	s.wantDoctor("takes the token")
}
