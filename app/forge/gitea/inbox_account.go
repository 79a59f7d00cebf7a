package gitea

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// Account implements forge.Inbox. A token cannot ask for its own scopes, so this tries a request for each.
// Gitea checks the scope before it looks for the thing, and nothing has the id 0.
// A token that may only read will do. One that cannot even read is told the scope that also writes.
func (in inbox) Account(ctx context.Context) (forge.Account, error) {
	token, err := in.Token(ctx)
	if rest.Is(err, rest.Missing, rest.Garbled) || err == nil && in.version.Text == "" {
		err = &rest.Error{Fault: rest.Garbled, Call: "GET /version", Detail: "there is no Gitea or Forgejo at this address", Cause: err}
	}
	if err != nil {
		return forge.Account{}, err
	}

	account := forge.Account{Token: token}
	var me user
	var newest []notification
	for _, need := range []struct {
		scope, path string
		answer      any
	}{
		{"read:user", "/user", &me},
		{"write:notification", "/notifications?" + position{}.query(false), &newest},
		{"write:issue", searchPath + roleFilters[forge.AsAuthor] + "&limit=1", nil},
		{"write:repository", "/repositories/0", nil},
	} {
		_, err := in.client.Do(ctx, http.MethodGet, need.path, nil, need.answer)
		switch {
		case isRefusedFor(err, missingScope):
			account.MissingScopes = append(account.MissingScopes, need.scope)
		case isRefusedFor(err, "public"):
			account.Unfit = "is limited to what is public, and this forge gives notifications only to a token with access to all"
		case err != nil && (need.answer != nil || !rest.Is(err, rest.Missing)):
			return forge.Account{}, err
		}
	}
	account.Person = me.person()
	if len(account.MissingScopes) == 0 && account.Unfit == "" {
		account.Limits, err = in.limits(ctx, me, newest)
	}
	return account, err
}

// missingScope is part of the 403 by which Gitea and Forgejo say that a token lacks a scope.
const missingScope = "required scope"

// isRefusedFor tells whether err is a 403 with these words. An account that may not sign in gets a 403 as well.
func isRefusedFor(err error, words string) bool {
	refusal, ok := errors.AsType[*rest.Error](err)
	return ok && refusal.Fault == rest.Forbidden && strings.Contains(refusal.Detail, words)
}

func (in inbox) limits(ctx context.Context, me user, newest []notification) (limits model.TokenLimits, err error) {
	_, err = in.client.Do(ctx, http.MethodPatch, threadPath("0"), nil, nil)
	if rest.Is(err, rest.Forbidden) {
		limits |= model.NoMarks
	} else if rest.UnlessMissing(err) != nil {
		return 0, err
	}
	isPublicOnly, err := in.isPublicOnly(ctx, me, newest)
	if isPublicOnly {
		limits |= model.NoPrivateThreads
	}
	return limits, err
}

// isPublicOnly has two ways to tell. Gitea, but not Forgejo, lists a token's scopes when it lacks one, such as
// that for packages. And such a token is refused a private repository whose notifications it can list.
func (in inbox) isPublicOnly(ctx context.Context, me user, newest []notification) (bool, error) {
	_, err := in.client.Do(ctx, http.MethodGet, rest.Path("/packages/%s?limit=1", me.Login), nil, nil)
	if isRefusedFor(err, "public-only") {
		return true, nil
	}
	if i := slices.IndexFunc(newest, func(n notification) bool { return n.Repo != nil && n.Repo.Private }); i >= 0 {
		_, err = in.RepoNamed(ctx, newest[i].Repo.FullName)
	}
	if rest.Halts(err) {
		return false, err
	}
	return isRefusedFor(err, "limited to public"), nil
}
