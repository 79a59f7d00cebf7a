package gitlab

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

// The scopes with which a token can list to-dos. Only the first can mark them done.
const (
	fullScope = "api"
	readScope = "read_api"
)

// Account implements forge.Inbox.
func (in *inbox) Account(ctx context.Context) (forge.Account, error) {
	self, err := in.tokenItself(ctx)
	if self.isFineGrained || refusesFineGrained(err) {
		// It could list to-dos whose threads it may not read, and those would be taken for hidden.
		return forge.Account{Unfit: "is a fine-grained token, and Belfry needs a legacy one with the scope " + fullScope}, nil
	}
	if rest.Is(err, rest.Missing, rest.Inapplicable, rest.Rejected) {
		// An old GitLab does not describe tokens, and none describes an OAuth token.
		self.scopes, err = in.guessScopes(ctx)
	}
	if err != nil {
		return forge.Account{}, err
	}
	account := forge.Account{Token: self.Token}
	switch {
	case slices.Contains(self.scopes, fullScope):
	case slices.Contains(self.scopes, readScope):
		account.Limits = model.NoMarks
	default:
		return forge.Account{MissingScopes: []string{fullScope}}, nil
	}
	return in.withOwner(ctx, account)
}

// refusesFineGrained tells GitLab's 403 for a fine-grained token that may not even describe itself.
func refusesFineGrained(err error) bool {
	refusal, ok := errors.AsType[*rest.Error](err)
	return ok && refusal.Fault == rest.Forbidden && strings.Contains(refusal.Detail, "fine-grained")
}

// guessScopes takes a token that can list to-dos to be able to mark them, which cannot be tried without doing it.
func (in *inbox) guessScopes(ctx context.Context) ([]string, error) {
	_, err := in.todoPage(ctx, rest.Version{}, 1, 1)
	if rest.Is(err, rest.Forbidden) {
		return nil, nil
	}
	return []string{fullScope}, err
}

func (in *inbox) withOwner(ctx context.Context, account forge.Account) (forge.Account, error) {
	var me user
	header, err := in.client.Do(ctx, http.MethodGet, "/user", nil, &me)
	if err != nil {
		return forge.Account{}, err
	}
	if me.ID == 0 || me.Username == "" {
		return forge.Account{}, &rest.Error{Fault: rest.Garbled, Call: "GET /user", Detail: "it names no account"}
	}
	if tokenAccount.MatchString(me.Username) {
		account.Unfit = "is a project's or a group's access token, and only a personal one has your to-dos"
	}
	account.Person, account.Now = me.person(), clock(header)
	return account, nil
}
