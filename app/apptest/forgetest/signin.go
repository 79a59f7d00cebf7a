package forgetest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"
)

// The OAuth application that every Forge knows.
const (
	ClientID     = "sample-client"
	ClientSecret = "sample-client-secret"
)

// AccessTokenPrefix begins each access token that a sign-in yields.
const AccessTokenPrefix = "sample-access-token-"

type signIn struct {
	key    *ecdsa.PrivateKey
	grants map[string]grant  // by code
	tokens map[string]string // logins, by access token
}

type grant struct {
	login   string
	request url.Values
}

// Authorize is a person's consent on the page at authURL. It returns the address that the forge sends them back to.
func (f *Forge) Authorize(login, authURL string) string {
	f.t.Helper()
	defer f.lock()()
	page, raw, _ := strings.Cut(authURL, "?")
	request, _ := url.ParseQuery(raw)
	if !strings.HasPrefix(page, f.URL) || request.Get("client_id") != ClientID || request.Get("code_challenge_method") != "S256" {
		f.t.Fatalf("%q is not this forge's consent page, with the client and PKCE", authURL)
	}
	code := rand.Text()
	f.signIn.grants[code] = grant{login: login, request: request}
	return request.Get("redirect_uri") + "?" + url.Values{"code": {code}, "state": {request.Get("state")}}.Encode()
}

// bearer is the person whose access token the request carries, if any.
func (f *Forge) bearer(r *http.Request) string {
	return f.signIn.tokens[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
}

func (f *Forge) tokenRoute(path string) {
	f.signIn = signIn{grants: map[string]grant{}, tokens: map[string]string{}}
	handle(f, "POST "+path, f.itself, func(r *http.Request, _ *Forge) any {
		g, ok := f.signIn.grants[r.FormValue("code")]
		delete(f.signIn.grants, r.FormValue("code"))
		if !ok || r.FormValue("client_secret") != ClientSecret || r.FormValue("redirect_uri") != g.request.Get("redirect_uri") ||
			oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) != g.request.Get("code_challenge") {
			return object{"error": "invalid_grant"}
		}
		token := AccessTokenPrefix + rand.Text()
		f.signIn.tokens[token] = g.login
		answer := object{"access_token": token, "token_type": "bearer"}
		if f.signIn.key != nil {
			claims, _ := json.Marshal(object{
				"iss": f.URL, "aud": ClientID, "sub": strconv.FormatInt(f.id(g.login), 10), "exp": f.now().Add(2 * time.Minute).Unix(),
			})
			answer["id_token"] = oidctest.SignIDToken(f.signIn.key, "key", oidc.ES256, string(claims))
		}
		return answer
	})
}

func (f *Forge) oidcRoutes(tokenPath, keysPath, infoPath string) {
	f.tokenRoute(tokenPath)
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		f.t.Fatal(err)
	}
	f.signIn.key = key
	keys := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "key", Algorithm: oidc.ES256}}}
	f.mux.HandleFunc("GET "+keysPath, func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = "/keys"
		keys.ServeHTTP(w, r)
	})
	handle(f, "GET "+infoPath, f.itself, func(r *http.Request, _ *Forge) any {
		login := f.bearer(r)
		if login == "" {
			return Unauthorized
		}
		var groups []string
		for _, org := range f.orgsOf(login) {
			groups = append(groups, org.name)
		}
		return object{
			"sub": strconv.FormatInt(f.id(login), 10), "preferred_username": login,
			"email": login + "@forge.example", "email_verified": true, "groups": groups,
		}
	})
}
