package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"time"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
)

type sendFlags struct {
	apiFlags       `embed:""`
	IdempotencyKey string        `placeholder:"KEY" help:"Makes running the same command again post nothing new."`
	Retries        uint          `default:"3" help:"How often to try again when Belfry is unavailable."`
	Timeout        time.Duration `default:"15s" help:"How long one attempt may take."`
}

// destination is a running Belfry, and how to post to it.
type destination struct {
	sendFlags
	apiClient
	process Process
}

func (f sendFlags) destination(p Process) (destination, error) {
	client, err := f.client(p)
	// If the caller gave no key, use a random one, so that a retry cannot post twice.
	f.IdempotencyKey = cmp.Or(input.OneLine(f.IdempotencyKey), rand.Text())
	return destination{f, client, p}, err
}

// post sends a request, retrying while Belfry is unavailable. It prints the address of what was created, if that has one.
func (d destination) post(ctx context.Context, path string, body any) error {
	content, err := json.Marshal(body)
	if err != nil {
		return err
	}
	for retries := uint(0); ; retries++ {
		err := d.attempt(ctx, path, content)
		if !isUnavailable(err) || retries == d.Retries {
			return err
		}
		wait := rules.Backoff(time.Second).Delay(int(retries)+1, 0.5, 0)
		fmt.Fprintf(d.process.Stderr, "belfry: %v; trying again in %s\n", err, wait)
		if !pause(ctx, wait) {
			return err
		}
	}
}

func (d destination) attempt(ctx context.Context, path string, content []byte) error {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(d.Timeout, math.MaxInt64))
	defer cancel()
	response, err := d.call(ctx, http.MethodPost, path, content, http.Header{"Idempotency-Key": {d.IdempotencyKey}})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var answer struct{ URL string }
	switch err = json.NewDecoder(io.LimitReader(response.Body, model.MaxRequest)).Decode(&answer); {
	case err != nil || response.StatusCode != http.StatusCreated:
		return d.notBelfry(response)
	case answer.URL != "":
		_, err = fmt.Fprintln(d.process.Stdout, d.base.String()+answer.URL)
	}
	return err
}
