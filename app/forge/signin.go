package forge

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/oauth2"

	"belfry/app/forge/rest"
)

// OAuthApp is the application that an administrator registered on a forge.
type OAuthApp struct {
	ClientID     string
	ClientSecret string
	RedirectURL  string
}

// Identity is who signed in.
type Identity struct {
	Person
	Email string   // empty unless the forge has verified it
	Orgs  []string // the names of the organizations that the person belongs to
}

// SignIn is one forge's authorization-code flow, with PKCE.
type SignIn struct {
	App      OAuthApp
	Endpoint oauth2.Endpoint
	Scopes   []string
	// Whose asks the forge whom it gave a token to.
	Whose func(context.Context, *oauth2.Token) (Identity, error)
}

func (s SignIn) config() *oauth2.Config {
	s.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	return &oauth2.Config{
		ClientID: s.App.ClientID, ClientSecret: s.App.ClientSecret, RedirectURL: s.App.RedirectURL,
		Endpoint: s.Endpoint, Scopes: s.Scopes,
	}
}

// URL is the forge's page that asks the person for consent.
func (s SignIn) URL(state, verifier string) string {
	return s.config().AuthCodeURL(state, oauth2.S256ChallengeOption(verifier))
}

// Finish trades the code that the person came back with for who they are. The
// access token goes no further than this call.
func (s SignIn) Finish(ctx context.Context, code, verifier string) (Identity, error) {
	ctx = context.WithValue(ctx, oauth2.HTTPClient, rest.HTTP)
	token, err := s.config().Exchange(ctx, code, oauth2.VerifierOption(verifier))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The library's error would quote the forge's whole answer.
		return Identity{}, fmt.Errorf("the forge refused the exchange (%d %.80s %.200s)",
			refused.Response.StatusCode, refused.ErrorCode, refused.ErrorDescription)
	}
	if err != nil {
		return Identity{}, err
	}
	return s.Whose(ctx, token)
}
