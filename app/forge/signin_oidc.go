package forge

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// OIDC is the sign-in of a forge that speaks OpenID Connect. The endpoints are passed in and
// not discovered, so that the client secret is only ever sent to the connection's own address.
func OIDC(app OAuthApp, endpoints oidc.ProviderConfig, now func() time.Time, scopes ...string) SignIn {
	endpoints.Algorithms = []string{oidc.RS256, oidc.RS384, oidc.RS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA}
	return SignIn{
		App:      app,
		Endpoint: oauth2.Endpoint{AuthURL: endpoints.AuthURL, TokenURL: endpoints.TokenURL},
		Scopes:   append([]string{oidc.ScopeOpenID, "profile", "email"}, scopes...),
		Whose: func(ctx context.Context, token *oauth2.Token) (Identity, error) {
			provider := endpoints.NewProvider(ctx)
			raw, _ := token.Extra("id_token").(string)
			// Forgejo and older Giteas end their issuer with a slash, which the library's exact
			// check would refuse, so the issuer is compared below.
			id, err := provider.Verifier(&oidc.Config{ClientID: app.ClientID, Now: now, SkipIssuerCheck: true}).Verify(ctx, raw)
			if err != nil {
				return Identity{}, err
			}
			if !strings.EqualFold(strings.TrimSuffix(id.Issuer, "/"), endpoints.IssuerURL) {
				return Identity{}, fmt.Errorf("the forge calls itself %s, and the connection's address is %s", id.Issuer, endpoints.IssuerURL)
			}
			return userInfo(ctx, provider, token, id)
		},
	}
}

// userInfo is needed because GitLab's ID token lacks inherited groups.
func userInfo(ctx context.Context, provider *oidc.Provider, token *oauth2.Token, id *oidc.IDToken) (Identity, error) {
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if err != nil {
		return Identity{}, err
	}
	var claims struct {
		Username      string   `json:"preferred_username"`
		Nickname      string   `json:"nickname"`
		Email         string   `json:"email"`
		EmailVerified bool     `json:"email_verified"`
		Groups        []string `json:"groups"`
	}
	for _, read := range []func(any) error{id.Claims, info.Claims} {
		if err := read(&claims); err != nil {
			return Identity{}, err
		}
	}
	number, err := strconv.ParseInt(id.Subject, 10, 64)
	if err != nil || info.Subject != id.Subject {
		return Identity{}, fmt.Errorf("the forge gave %q and %q as the account's number", id.Subject, info.Subject)
	}
	who := Identity{Person: Person{ID: number, Login: cmp.Or(claims.Username, claims.Nickname)}}
	if claims.EmailVerified {
		who.Email = claims.Email
	}
	for _, group := range claims.Groups {
		// A member of GitLab's acme/tools belongs to acme.
		org, _, _ := strings.Cut(group, "/")
		who.Orgs = append(who.Orgs, org)
	}
	return who, nil
}
