package gitea

import (
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"belfry/app/forge"
)

// SignIn is the sign-in flow of the Gitea at url. It names one API scope because
// without any, the access token could do all that its owner can.
func SignIn(url string, app forge.OAuthApp, now func() time.Time) forge.SignIn {
	return forge.OIDC(app, oidc.ProviderConfig{
		IssuerURL:   url,
		AuthURL:     url + "/login/oauth/authorize",
		TokenURL:    url + "/login/oauth/access_token",
		UserInfoURL: url + "/login/oauth/userinfo",
		JWKSURL:     url + "/login/oauth/keys",
	}, now, "groups", "read:organization")
}
