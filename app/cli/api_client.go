package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/caarlos0/env/v11"

	"belfry/app/input"
	"belfry/app/model"
)

// apiFlags are those of every command that calls a running Belfry.
type apiFlags struct {
	URL   string `placeholder:"ADDRESS" help:"Belfry's address. Default: BELFRY_URL, else BELFRY_BASE_URL."`
	Token string `help:"An API token. Default: BELFRY_TOKEN, which stays out of the process list."`
}

// apiClient calls a running Belfry.
type apiClient struct {
	base      *url.URL
	token     string
	transport *http.Transport
}

func (p Process) variable(name string) string { return strings.TrimSpace(env.ToMap(p.Environ)[name]) }

func (f apiFlags) client(p Process) (apiClient, error) {
	address := cmp.Or(strings.TrimSpace(f.URL), p.variable("BELFRY_URL"), p.variable("BELFRY_BASE_URL"))
	token := cmp.Or(strings.TrimSpace(f.Token), p.variable("BELFRY_TOKEN"))
	base, err := url.Parse(strings.TrimRight(address, "/"))
	switch {
	case err != nil || base.Host == "" || base.User != nil || base.Scheme != "http" && base.Scheme != "https":
		return apiClient{}, misuse("set BELFRY_URL or --url to Belfry's address, as in https://belfry.example.com")
	case token == "" || token != input.OneLine(token):
		return apiClient{}, misuse("set BELFRY_TOKEN or --token to an API token; make one at %s/settings/account", base)
	}
	// HTTP/2 would keep using a connection that died while the machine slept.
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, Protocols: new(http.Protocols)}
	transport.Protocols.SetHTTP1(true)
	return apiClient{base, token, transport}, nil
}

// refusalError is Belfry's own answer to a request that it will not carry out.
type refusalError struct {
	message, status string
	code            int
}

func (r refusalError) Error() string { return fmt.Sprintf("%s (%s)", r.message, r.status) }

// notBelfryError is an answer that something other than Belfry gave.
type notBelfryError struct{ error }

func (c apiClient) notBelfry(response *http.Response) error {
	return notBelfryError{fmt.Errorf("%s answered %s, but not as Belfry does; check the address", c.base, input.OneLine(response.Status))}
}

// call makes one request, and returns an answer only if that is a 2xx. It follows
// no redirect, which would turn a POST into a GET that succeeds without posting anything.
func (c apiClient) call(ctx context.Context, method, path string, content []byte, header http.Header) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.base.String()+path, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	maps.Copy(request.Header, header)
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, unavailable("%s cannot be reached: %w", c.base, err)
	}
	if response.StatusCode/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	var answer struct{ Message string }
	_ = json.NewDecoder(io.LimitReader(response.Body, model.MaxRequest)).Decode(&answer)
	switch code, status := response.StatusCode, input.OneLine(response.Status); {
	case code >= http.StatusInternalServerError || code == http.StatusTooManyRequests:
		return nil, unavailable("%s answered %s", c.base, status)
	case code/100 == 3:
		return nil, notBelfryError{fmt.Errorf("%s redirects to %s; give the address that Belfry is really at", c.base, input.OneLine(response.Header.Get("Location")))}
	case answer.Message != "":
		return nil, refusalError{input.OneLine(answer.Message), status, code}
	default:
		return nil, c.notBelfry(response)
	}
}

// pause waits, and tells whether ctx is still going.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
