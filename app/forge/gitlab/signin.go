package gitlab

import (
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"belfry/app/forge"
)

// SignIn is the sign-in flow of the GitLab at url.
func SignIn(url string, app forge.OAuthApp, now func() time.Time) forge.SignIn {
	return forge.OIDC(app, oidc.ProviderConfig{
		IssuerURL:   url,
		AuthURL:     url + "/oauth/authorize",
		TokenURL:    url + "/oauth/token",
		UserInfoURL: url + "/oauth/userinfo",
		JWKSURL:     url + "/oauth/discovery/keys",
	}, now)
}
