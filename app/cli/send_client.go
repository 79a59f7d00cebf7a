package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/caarlos0/env/v11"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
)

// The exit codes other than 1, which means that Belfry refused the request.
const (
	exitMisuse      = 2
	exitUnavailable = 3
)

func misuse(format string, args ...any) error {
	return codedError{fmt.Errorf(format, args...), exitMisuse}
}

type sendFlags struct {
	URL            string        `placeholder:"ADDRESS" help:"Belfry's address. Default: BELFRY_URL, else BELFRY_BASE_URL."`
	Token          string        `help:"An API token. Default: BELFRY_TOKEN, which stays out of the process list."`
	IdempotencyKey string        `placeholder:"KEY" help:"Makes running the same command again post nothing new."`
	Retries        uint          `default:"3" help:"How often to try again when Belfry is unavailable."`
	Timeout        time.Duration `default:"15s" help:"How long one attempt may take."`
}

// destination is a running Belfry, and how to call it.
type destination struct {
	sendFlags
	process Process
	base    *url.URL
}

func (f sendFlags) destination(p Process) (destination, error) {
	variables := env.ToMap(p.Environ)
	f.URL = cmp.Or(strings.TrimSpace(f.URL), strings.TrimSpace(variables["BELFRY_URL"]), strings.TrimSpace(variables["BELFRY_BASE_URL"]))
	f.Token = cmp.Or(strings.TrimSpace(f.Token), strings.TrimSpace(variables["BELFRY_TOKEN"]))
	// If the caller gave no key, use a random one, so that a retry cannot post twice.
	f.IdempotencyKey = cmp.Or(input.OneLine(f.IdempotencyKey), rand.Text())
	base, err := url.Parse(strings.TrimRight(f.URL, "/"))
	switch {
	case err != nil || base.Host == "" || base.User != nil || base.Scheme != "http" && base.Scheme != "https":
		return destination{}, misuse("set BELFRY_URL or --url to Belfry's address, as in https://belfry.example.com")
	case f.Token == "" || f.Token != input.OneLine(f.Token):
		return destination{}, misuse("set BELFRY_TOKEN or --token to an API token; make one at %s/settings/account", base)
	}
	return destination{f, p, base}, nil
}

// post sends a request, retrying while Belfry is unavailable. It prints the address of what was created, if that has one.
func (d destination) post(ctx context.Context, path string, body any) error {
	content, err := json.Marshal(body)
	if err != nil {
		return err
	}
	for retries := uint(0); ; retries++ {
		err := d.attempt(ctx, path, content)
		if _, unavailable := errors.AsType[codedError](err); !unavailable || retries == d.Retries {
			return err
		}
		wait := rules.Backoff(time.Second).Delay(int(retries)+1, 0.5, 0)
		fmt.Fprintf(d.process.Stderr, "belfry: %v; trying again in %s\n", err, wait)
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return err
		}
	}
}

func (d destination) attempt(ctx context.Context, path string, content []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.base.String()+path, bytes.NewReader(content))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+d.Token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", d.IdempotencyKey)
	// A redirect would turn the POST into a GET, which succeeds without posting anything.
	client := http.Client{Timeout: d.Timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return codedError{fmt.Errorf("%s cannot be reached: %w", d.base, errors.Unwrap(err)), exitUnavailable}
	}
	defer response.Body.Close()
	var answer struct{ Message, URL string }
	decodeErr := json.NewDecoder(io.LimitReader(response.Body, model.MaxRequest)).Decode(&answer)
	switch status := response.StatusCode; {
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
		return codedError{fmt.Errorf("%s answered %s", d.base, response.Status), exitUnavailable}
	case status/100 == 3:
		return fmt.Errorf("%s redirects to %s; give the address that Belfry is really at", d.base, response.Header.Get("Location"))
	case answer.Message != "":
		return fmt.Errorf("%s (%s)", answer.Message, response.Status)
	case decodeErr != nil || status != http.StatusCreated:
		return fmt.Errorf("%s answered %s, but not as Belfry does; check the address", d.base, response.Status)
	case answer.URL != "":
		_, err = fmt.Fprintln(d.process.Stdout, d.base.String()+answer.URL)
	}
	return err
}
