package gitlab

import (
	"context"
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

// Inbox implements forge.Inbox. A person's pending to-dos are their unread notifications. Those hold
// only what is addressed to the person, so it also reads the lists of the threads that they follow.
type Inbox struct {
	api *API
	url string
	me  forge.Person
}

// NewInbox reads a person's notifications on the forge whose pages are at url. Me is zero until Account has said.
func NewInbox(url, token string, me forge.Person) forge.Inbox {
	return &Inbox{api: NewAPI(url, token), url: url, me: me}
}

// Account implements forge.Inbox.
func (in *Inbox) Account(ctx context.Context) (forge.Account, error) {
	var me user
	header, err := in.api.client.Do(ctx, http.MethodGet, "/user", nil, &me)
	switch {
	case rest.Is(err, rest.Forbidden):
		return forge.Account{MissingScopes: []string{fullScope}}, nil
	case err != nil:
		return forge.Account{}, err
	case me.ID == 0 || me.Username == "":
		return forge.Account{}, &rest.Error{Fault: rest.Garbled, Call: "GET /user", Detail: "it names no account"}
	}
	token, scopes, err := in.api.tokenWithScopes(ctx)
	if rest.Is(err, rest.Missing, rest.Forbidden, rest.Inapplicable, rest.Rejected) {
		// An old GitLab does not describe tokens, and none describes an OAuth token.
		scopes, err = in.guessScopes(ctx)
	}
	if err != nil {
		return forge.Account{}, err
	}
	token.Now = clock(header)
	account := forge.Account{Person: me.person(), Token: token}
	switch {
	case slices.Contains(scopes, fullScope):
	case slices.Contains(scopes, readScope):
		account.Limits = model.NoMarks
	default:
		account.MissingScopes = []string{fullScope}
	}
	return account, nil
}

// guessScopes takes a token that can list to-dos to be able to mark them, which cannot be tried without doing it.
func (in *Inbox) guessScopes(ctx context.Context) ([]string, error) {
	_, err := in.todoPage(ctx, rest.Version{}, 1, 1)
	if rest.Is(err, rest.Forbidden) {
		return nil, nil
	}
	return []string{fullScope}, err
}

// Teams implements forge.Inbox. As in API.Org, they are the subgroups.
func (in *Inbox) Teams(ctx context.Context) ([]forge.Membership, error) {
	groups, err := rest.List[group](ctx, in.api.client, rest.Path("/groups?min_access_level=%d", guest))
	if err != nil {
		return nil, err
	}
	byPath := map[string]group{}
	for _, g := range groups {
		byPath[g.Path] = g
	}
	var teams []forge.Membership
	for _, g := range groups {
		org, _, isSubgroup := strings.Cut(g.Path, "/")
		top, isKnown := byPath[org]
		if !isKnown { // A subgroup's member need not be one of its parent.
			if top, err = in.api.groupNamed(ctx, org); rest.UnlessUnavailable(err) != nil {
				return nil, err
			}
			byPath[org] = top
		}
		if isSubgroup && top.ID != 0 {
			teams = append(teams, forge.Membership{Team: g.teamOf(top), OrgID: top.ID, Org: top.Path})
		}
	}
	return teams, nil
}

// Repo implements forge.Inbox.
func (in *Inbox) Repo(ctx context.Context, id int64) (forge.Repo, error) { return in.api.Repo(ctx, id) }

// RepoNamed implements forge.Inbox.
func (in *Inbox) RepoNamed(ctx context.Context, fullName string) (forge.Repo, error) {
	return in.api.RepoNamed(ctx, fullName)
}
