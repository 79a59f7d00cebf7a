package github

import (
	"context"
	"maps"
	"net/http"
	"sync/atomic"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
)

// tokenMargin is how long before its end a token is replaced. GitHub's last an hour.
const tokenMargin = 5 * time.Minute

// tokenCache holds an installation's token. It is never written to disk.
type tokenCache struct {
	current atomic.Pointer[installationToken]
	turn    chan struct{} // held while a token is made, so that callers who wait share it
}

type installationToken struct {
	secret       string
	renewAt      time.Time
	installation Installation
}

func (c *tokenCache) valid(now time.Time) (secret string, ok bool) {
	if token := c.current.Load(); token != nil && now.Before(token.renewAt) {
		return token.secret, true
	}
	return "", false
}

func (c *tokenCache) dropUnlessFor(now Installation) {
	token := c.current.Load()
	if token != nil && (now.Usable() != nil || now.ID != token.installation.ID || !maps.Equal(now.granted, token.installation.granted)) {
		c.current.CompareAndSwap(token, nil)
	}
}

// DropToken makes the next request use a new token.
func (a *App) DropToken() { a.tokens.current.Store(nil) }

// Token gives a token of the App's installation. Its errors are those of package rest.
func (a *App) Token(ctx context.Context) (string, error) {
	if secret, ok := a.tokens.valid(a.now()); ok {
		return secret, nil
	}
	select {
	case a.tokens.turn <- struct{}{}:
		defer func() { <-a.tokens.turn }()
	case <-ctx.Done():
		return "", &rest.Error{Fault: rest.Unreachable, Detail: "the wait for the App's token was cut short", Cause: ctx.Err()}
	}
	if secret, ok := a.tokens.valid(a.now()); ok {
		return secret, nil
	}
	token, err := a.newToken(ctx)
	if err != nil {
		return "", err
	}
	a.tokens.current.Store(&token)
	return token.secret, nil
}

// newToken names the permissions that it wants, so that the token can only read, even if the App has been given more.
func (a *App) newToken(ctx context.Context) (installationToken, error) {
	installed, err := a.Installation(ctx)
	if err == nil {
		err = installed.Usable()
	}
	if err != nil {
		return installationToken{}, err
	}
	request := struct {
		Permissions permissionLevels `json:"permissions"`
	}{installed.granted}
	var answer struct {
		Token     string     `json:"token"`
		ExpiresAt forge.Time `json:"expires_at"`
	}
	path := rest.Path("/app/installations/%d/access_tokens", installed.ID)
	header, err := a.client.Do(ctx, http.MethodPost, path, request, &answer)
	if err != nil {
		return installationToken{}, asAppFault(err)
	}
	if answer.Token == "" {
		return installationToken{}, rest.Unconfirmed(path)
	}
	// The end is by GitHub's clock, which need not agree with ours.
	lasts := answer.ExpiresAt.UTC().Sub(a.dateOf(header))
	return installationToken{secret: answer.Token, renewAt: a.now().Add(lasts - tokenMargin), installation: installed}, nil
}

// dateOf is the time by GitHub's clock, or by ours if the answer has none.
func (a *App) dateOf(header http.Header) time.Time {
	if date := rest.Date(header); !date.IsZero() {
		return date
	}
	return a.now()
}
