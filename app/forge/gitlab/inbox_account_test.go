package gitlab_test

import (
	"strings"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

func TestAccountSaysWhatTheTokenLacks(t *testing.T) {
	s := newScene(t)
	me, token := forge.Person{ID: s.ID("bob"), Login: "bob"}, forge.Token{Now: s.now(), ExpiresAt: hour(48)}
	for scopes, want := range map[string]forge.Account{
		"api":                {Person: me, Token: token},
		"read_api api":       {Person: me, Token: token},
		"read_api read_user": {Person: me, Token: token, Limits: model.NoMarks},
		"read_user":          {MissingScopes: []string{"api"}},
		"read_repository":    {MissingScopes: []string{"api"}},
	} {
		s.token = s.bob.Token(strings.Fields(scopes)...)
		s.token.Expire(hour(48).UTC())
		got, err := s.inbox().Account(t.Context())
		wantEqual(t, got, err, want)
	}
	wantStrings(t, s.bob.Writes())
}

func TestExpiredOrRevokedTokenIsRefused(t *testing.T) {
	s := newScene(t)
	s.poll()
	wantRefused := func() {
		t.Helper()
		_, err := s.inbox().Account(t.Context())
		wantFault(t, err, rest.BadToken)
		_, err = s.inbox().Poll(t.Context(), s.cursor)
		wantFault(t, err, rest.BadToken)
		_, err = s.inbox().Explore(t.Context(), s.cursor)
		wantFault(t, err, rest.BadToken)
	}
	s.token.Expire(hour(24).UTC())
	s.wait(15 * time.Hour)
	wantRefused()
	s.token = s.bob.Token()
	s.token.Revoke()
	wantRefused()
}

func TestAccountOfAnUnfitToken(t *testing.T) {
	s := newScene(t)
	s.token = s.bob.FineGrainedToken()
	const self = "/personal_access_tokens/self"
	for want, in := range map[string]forge.Inbox{
		"is a fine-grained token": s.inbox(),
		"needs a legacy one":      answers{self: `{"granular": true, "scopes": ["granular"]}`}.inbox(t),
		"a group's access token":  answers{self: `{"scopes": ["api"]}`, "/user": `{"id": 5, "username": "group_9_bot_4f"}`}.inbox(t),
	} {
		if got, err := in.Account(t.Context()); err != nil || !strings.Contains(got.Unfit, want) {
			t.Errorf("got %+v, %v; want %q", got, err, want)
		}
	}
}

func TestAccountWhereGitLabDoesNotDescribeTheToken(t *testing.T) {
	s := newScene(t)
	s.bob.Fail("/personal_access_tokens/self", forgetest.NotFound)
	got, err := s.inbox().Account(t.Context())
	wantEqual(t, got, err, forge.Account{Person: forge.Person{ID: s.ID("bob"), Login: "bob"}, Token: forge.Token{Now: s.now()}})

	s.token = s.bob.Token("read_user")
	got, err = s.inbox().Account(t.Context())
	wantEqual(t, got, err, forge.Account{MissingScopes: []string{"api"}})
}

func TestAccountBlamesNoScopeForOtherFailures(t *testing.T) {
	s := newScene(t)
	s.bob.Fail("GET", forgetest.Forbidden) // as for an account that has yet to accept the terms of service
	_, err := s.inbox().Account(t.Context())
	wantFault(t, err, rest.Forbidden)
	_, err = answers{}.inbox(t).Account(t.Context())
	wantFault(t, err, rest.Missing)
	_, err = answers{"/personal_access_tokens/self": `{"scopes": ["api"]}`, "/user": "{}"}.inbox(t).Account(t.Context())
	wantFault(t, err, rest.Garbled)
}

func TestTeamsAreThePersonsSubgroups(t *testing.T) {
	s := newScene(t)
	s.org.Team("backend", "bob")
	s.org.Team("design", "carol")
	got, err := s.inbox().Teams(t.Context())
	if err != nil || len(got) != 1 || got[0].Name != "backend" || got[0].Org != "acme" || got[0].OrgID != s.org.ID {
		t.Errorf("got %+v, %v", got, err)
	}

	got, err = answers{
		"/groups":      `[{"id": 3, "full_path": "acme/eng/api"}, {"id": 8, "full_path": "hidden/ops"}]`,
		"/groups/acme": `{"id": 1, "full_path": "acme"}`,
	}.inbox(t).Teams(t.Context())
	wantEqual(t, got, err, []forge.Membership{{Team: forge.Team{ID: 3, Name: "eng/api"}, OrgID: 1, Org: "acme"}})
}
