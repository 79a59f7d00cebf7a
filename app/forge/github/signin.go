package github

import (
	"context"
	"time"

	"golang.org/x/oauth2"

	"belfry/app/forge"
	"belfry/app/forge/rest"
)

// SignIn is the sign-in flow of the GitHub at url. It has no OpenID Connect, so its API says who signed in.
func SignIn(url string, app forge.OAuthApp, _ func() time.Time) forge.SignIn {
	return forge.SignIn{
		App:      app,
		Endpoint: oauth2.Endpoint{AuthURL: url + "/login/oauth/authorize", TokenURL: url + "/login/oauth/access_token"},
		Scopes:   []string{"read:org", "user:email"},
		Whose: func(ctx context.Context, token *oauth2.Token) (forge.Identity, error) {
			return NewAPI(url, token.AccessToken).identity(ctx)
		},
	}
}

type address struct {
	Email    string `json:"email"`
	Primary  bool   `json:"primary"`
	Verified bool   `json:"verified"`
}

func (a *API) identity(ctx context.Context) (forge.Identity, error) {
	account, err := rest.Get[user](ctx, a.client, "/user")
	if err != nil {
		return forge.Identity{}, err
	}
	who := forge.Identity{Person: account.person()}
	addresses, err := listAll[address](ctx, a.client, "/user/emails")
	if err != nil && !rest.Is(err, rest.Forbidden, rest.Missing) { // A GitHub App may lack the permission.
		return who, err
	}
	for _, address := range addresses {
		if address.Primary && address.Verified {
			who.Email = address.Email
		}
	}
	who.Orgs, err = orgsOf(ctx, a.client, func(role string) bool { return role != "billing_manager" })
	return who, err
}
