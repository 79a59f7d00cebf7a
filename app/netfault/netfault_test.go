package netfault_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"belfry/app/netfault"
)

func serve(t *testing.T, config *tls.Config, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog, server.TLS = log.New(io.Discard, "", 0), config
	if config == nil {
		server.Start()
	} else {
		server.StartTLS()
	}
	t.Cleanup(server.Close)
	return server
}

func hangUpAfter(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		socket, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(socket, text)
		socket.Close()
	}
}

func TestRealFailuresAreToldInWords(t *testing.T) {
	t.Parallel()
	get := func(url string, config *tls.Config, timeout time.Duration) error {
		client := http.Client{Transport: &http.Transport{TLSClientConfig: config}, Timeout: timeout}
		response, err := client.Get(url)
		if err == nil {
			response.Body.Close()
		}
		return err
	}
	plain, secure := serve(t, nil, hangUpAfter("")), serve(t, &tls.Config{}, hangUpAfter(""))
	newOnly := serve(t, &tls.Config{MinVersion: tls.VersionTLS13}, hangUpAfter(""))
	slow := serve(t, nil, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	garbled := serve(t, nil, hangUpAfter("220 hello\r\n"))
	trusted := secure.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	farFuture := func() time.Time { return time.Now().AddDate(200, 0, 0) }
	gone := serve(t, nil, nil)
	gone.Close()

	for want, err := range map[string]error{
		"the connection was refused":                                   get(gone.URL, nil, 0),
		"the connection was closed without an answer":                  get(plain.URL, nil, 0),
		"the connection failed, or the answer could not be understood": get(garbled.URL, nil, 0),
		"no answer came in time":                                       get(slow.URL, nil, 20*time.Millisecond),
		"that port does not offer an encrypted (TLS) connection":       get("https://"+plain.Listener.Addr().String(), nil, 0),
		"the server refused to set up an encrypted (TLS) connection":   get(newOnly.URL, &tls.Config{MaxVersion: tls.VersionTLS12}, 0),
		"the certificate is not for ci.test":                           get(secure.URL, &tls.Config{RootCAs: trusted, ServerName: "ci.test"}, 0),
		"the certificate has expired, or is not valid yet":             get(secure.URL, &tls.Config{RootCAs: trusted, Time: farFuture}, 0),
		"the name ci.test was not found":                               &net.DNSError{Name: "ci.test", Server: "10.0.0.2:53", IsNotFound: true},
		"the name ci.test could not be looked up":                      &net.DNSError{Name: "ci.test", Server: "10.0.0.2:53", IsTimeout: true},
		"Belfry stopped waiting for the answer":                        fmt.Errorf("read: %w", context.Canceled),

		"the certificate is self-signed, or from an authority that Belfry does not trust": get(secure.URL, nil, 0),
	} {
		if got := netfault.Describe(err); got != want {
			t.Errorf("%v is told as %q, want %q", err, got, want)
		}
	}
}
