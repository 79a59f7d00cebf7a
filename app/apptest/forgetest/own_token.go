package forgetest

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"time"

	"belfry/app/model"
)

// OwnTokenPrefix is in every person's own token.
const OwnTokenPrefix = "sample-own-token-"

// OwnToken is a person's own token. Under it the API shows only what they may read.
type OwnToken struct {
	Secret string

	owner         *Account
	scopes        []string
	isFineGrained bool
	isRevoked     bool
	expiresAt     time.Time
}

// Scopes are those with which a person's own token can do all that the stand-in offers them.
func (f *Forge) Scopes() []string {
	defer f.lock()()
	return f.dialect.scopes()
}

// Token makes a token with these scopes, or with Forge.Scopes if none is given.
func (a *Account) Token(scopes ...string) *OwnToken {
	if len(scopes) == 0 {
		scopes = a.f.Scopes()
	}
	return a.issue(&OwnToken{Secret: OwnTokenPrefix + rand.Text(), scopes: scopes})
}

// FineGrainedToken makes a token of the kind that has no scopes on GitHub, and cannot read notifications.
func (a *Account) FineGrainedToken() *OwnToken {
	return a.issue(&OwnToken{Secret: "github_pat_" + OwnTokenPrefix + rand.Text(), isFineGrained: true})
}

func (a *Account) issue(token *OwnToken) *OwnToken {
	defer a.f.lock()()
	token.owner, a.f.ownTokens[token.Secret] = a, token
	return token
}

// Expire sets the end of the token's life.
func (t *OwnToken) Expire(at time.Time) {
	defer t.owner.f.lock()()
	t.expiresAt = at
}

// Revoke ends the token at once.
func (t *OwnToken) Revoke() {
	defer t.owner.f.lock()()
	t.isRevoked = true
}

func (t *OwnToken) hasAny(scopes ...string) bool {
	return slices.ContainsFunc(scopes, func(scope string) bool { return slices.Contains(t.scopes, scope) })
}

func (f *Forge) ownTokenOf(r *http.Request) *OwnToken {
	_, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return f.ownTokens[cmp.Or(secret, r.Header.Get("Private-Token"))]
}

// serveOwn serves a request that carries a person's own token.
func (f *Forge) serveOwn(w http.ResponseWriter, r *http.Request, token *OwnToken) {
	for part, fault := range token.owner.faults {
		if strings.Contains(describe(r), part) {
			f.fail(w, fault)
			return
		}
	}
	if token.isRevoked || f.hasPassed(token.expiresAt) {
		f.fail(w, Unauthorized)
		return
	}
	f.caller = token
	defer func() { f.caller = nil }()
	if refusal := f.dialect.checkScopes(w.Header(), r, token); refusal != nil {
		f.answer(w, r, reply{http.StatusForbidden, refusal})
		return
	}
	f.mux.ServeHTTP(w, r)
}

func (f *Forge) hasPassed(expiry time.Time) bool { return !expiry.IsZero() && !f.now().Before(expiry) }

// tokenExpiry is that of the request's token.
func (f *Forge) tokenExpiry() time.Time {
	if f.caller != nil {
		return f.caller.expiresAt
	}
	return f.expiresAt
}

// findCaller finds the person whose own token the request carries.
func (f *Forge) findCaller(*http.Request) *Account {
	if f.caller == nil {
		return nil
	}
	return f.caller.owner
}

// callerLogin is whoever the request's token belongs to.
func (f *Forge) callerLogin(r *http.Request) string {
	if f.caller != nil {
		return f.caller.owner.login
	}
	return cmp.Or(f.bearer(r), "token-owner")
}

// shownRepos are those that the request's token may read.
func (f *Forge) shownRepos() []*Repo { return filter(f.repos, f.showsRepo) }

func (f *Forge) showsRepo(r *Repo) bool {
	if f.caller == nil {
		return true
	}
	lacksScope := f.Kind == model.GitHub && r.isPrivate && !f.caller.hasAny("repo")
	return !lacksScope && r.isReadableBy(f.caller.owner.login)
}

func (f *Forge) showsThread(t *Thread) bool {
	return f.caller == nil || t.isReadableBy(f.caller.owner.login)
}

// shownThreads are those that fit, of all that the request's token may read, oldest first.
func (f *Forge) shownThreads(fits func(*Thread) bool) (threads []*Thread) {
	for _, r := range f.shownRepos() {
		threads = append(threads, filter(r.threads, func(t *Thread) bool { return fits(t) && f.showsThread(t) })...)
	}
	slices.SortFunc(threads, func(a, b *Thread) int { return cmp.Compare(a.id, b.id) })
	return threads
}

// shownOrgs are those that the owner of the request's token is in.
func (f *Forge) shownOrgs() []*Org {
	if f.caller == nil {
		return f.orgs
	}
	return f.orgsOf(f.caller.owner.login)
}

// memberships renders each team that the person is in.
func (a *Account) memberships(teamsOf func(*Org) []*team, render func(*Org, *team) object) (teams []object) {
	for _, o := range a.f.orgs {
		for _, t := range teamsOf(o) {
			if slices.Contains(t.members, a.login) {
				teams = append(teams, render(o, t))
			}
		}
	}
	return teams
}

func plainTeams(o *Org) []*team { return o.teams }
