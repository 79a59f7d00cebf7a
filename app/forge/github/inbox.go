package github

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// inbox implements forge.Inbox.
type inbox struct {
	*API
	url string
}

// NewInbox reads a person's notifications on the GitHub whose pages are at url.
// It need not know the person, since GitHub's lists are those of the token's account.
func NewInbox(url, token string, _ forge.Person) forge.Inbox {
	return inbox{API: NewAPI(url, token), url: url}
}

// Account implements forge.Inbox.
func (in inbox) Account(ctx context.Context) (forge.Account, error) {
	var me user
	header, err := in.client.Do(ctx, http.MethodGet, "/user", nil, &me)
	kind := in.unfitKind()
	if kind != "" && rest.Is(err, rest.Forbidden) { // An app's installation has no account.
		return forge.Account{Unfit: unfit(kind)}, nil
	}
	if err != nil {
		return forge.Account{}, err
	}
	account := forge.Account{Person: me.person(), Token: tokenOf(header)}
	scopes, isListed := scopesOf(header)
	switch {
	case slices.Contains(scopes, "repo"): // It includes notifications.
	case slices.Contains(scopes, "notifications"):
		account.Limits = model.NoPrivateThreads
	case isListed && kind == "":
		account.MissingScopes = []string{"notifications"}
	default: // Only classic tokens have scopes, but a proxy may also have dropped the header.
		_, err = in.client.Do(ctx, http.MethodGet, "/notifications?per_page=1", nil, &[]notification{})
		if rest.Is(err, rest.Forbidden) {
			account.Unfit, err = unfit(kind), nil
		}
	}
	return account, err
}

// scopesOf reads the token's scopes from any answer.
func scopesOf(header http.Header) (scopes []string, isListed bool) {
	listed := header.Values("X-OAuth-Scopes")
	return strings.Fields(strings.ReplaceAll(strings.Join(listed, " "), ",", " ")), listed != nil
}

// unfitKind names the token's kind, if its prefix shows that it is not a classic one.
func (in inbox) unfitKind() string {
	switch token := in.client.Token; {
	case strings.HasPrefix(token, "github_pat_"):
		return "a fine-grained token"
	case strings.HasPrefix(token, "ghu_"), strings.HasPrefix(token, "ghs_"):
		return "a GitHub App's token"
	default:
		return ""
	}
}

func unfit(kind string) string {
	if kind == "" {
		kind = "not a classic token"
	}
	return "is " + kind + ", and GitHub gives notifications only to classic ones"
}

type ownTeam struct {
	team
	Organization user  `json:"organization"`
	Parent       *team `json:"parent"`
}

// Teams implements forge.Inbox. The members of a team also get what is addressed to its parent.
func (in inbox) Teams(ctx context.Context) ([]forge.Membership, error) {
	teams, err := listAll[ownTeam](ctx, in.client, "/user/teams")
	var all []forge.Membership
	for _, own := range teams {
		for _, t := range []*team{&own.team, own.Parent} {
			if t != nil && !slices.ContainsFunc(all, func(m forge.Membership) bool { return m.ID == t.ID }) {
				all = append(all, forge.Membership{Team: t.team(), OrgID: own.Organization.ID, Org: own.Organization.Login})
			}
		}
	}
	return all, rest.UnlessUnavailable(err)
}
