package github

import (
	"context"
	"crypto/rsa"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"belfry/app/forge/rest"
)

// GitHub takes a JWT that ends at most 10 minutes ahead. These allow for clocks that disagree.
const (
	jwtBackdating = time.Minute
	jwtLifetime   = 5 * time.Minute
)

// App acts as a GitHub App that one organization owns and has installed. It keeps the
// installation's token in memory, so make one for each App and share it.
type App struct {
	client rest.Client // it signs each request with the App's key
	id     int64
	orgID  int64
	key    *rsa.PrivateKey
	now    func() time.Time
	tokens tokenCache
}

// AppKey is what identifies an App to GitHub.
type AppKey struct {
	ID    int64
	OrgID int64  // of the organization that owns it
	PEM   string // its private key
}

// ErrNotAKey refuses a text that is not the private key of an App.
var ErrNotAKey = errors.New("is not an RSA private key in PEM format")

// NewApp acts as an App on the GitHub whose pages are at url.
func NewApp(url string, key AppKey, now func() time.Time) (*App, error) {
	private, err := jwt.ParseRSAPrivateKeyFromPEM([]byte(key.PEM))
	if err != nil {
		return nil, ErrNotAKey
	}
	app := &App{id: key.ID, orgID: key.OrgID, key: private, now: now, tokens: tokenCache{turn: make(chan struct{}, 1)}}
	app.client = rest.Client{Base: apiBase(url), Renew: app.sign}
	return app, nil
}

func (a *App) sign(context.Context) (string, error) {
	signed, err := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.RegisteredClaims{
		Issuer:    strconv.FormatInt(a.id, 10),
		IssuedAt:  jwt.NewNumericDate(a.now().Add(-jwtBackdating)),
		ExpiresAt: jwt.NewNumericDate(a.now().Add(jwtLifetime)),
	}).SignedString(a.key)
	if err != nil {
		return "", appRefusal(fmt.Sprintf("its private key cannot sign: %v", err))
	}
	return signed, nil
}

// appRefusal says why an App has no token.
func appRefusal(why string) *rest.Error {
	return &rest.Error{Fault: rest.BadToken, Call: "GitHub App", Detail: why}
}

// asAppFault words a failed call that was signed with the App's key. Its refusal must not pass for that of
// the call that needed a token: a sync would take a 404 to mean that a repository is gone.
func asAppFault(err error) error {
	call, ok := errors.AsType[*rest.Error](err)
	if !ok || !rest.Is(err, rest.BadToken, rest.Forbidden, rest.Missing, rest.Inapplicable, rest.Rejected) {
		return err
	}
	return appRefusal(call.Call + " gave " + call.Detail)
}

// NewRenewingAPI is NewAPI with tokens that soon expire. It calls token before each request.
func NewRenewingAPI(url string, token func(context.Context) (string, error)) *API {
	api := NewAPI(url, "")
	api.client.Renew = token
	return api
}
