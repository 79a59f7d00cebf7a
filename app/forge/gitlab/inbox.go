package gitlab

import (
	"context"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
)

// inbox implements forge.Inbox. A person's pending to-dos are their unread notifications. Those hold
// only what is addressed to the person, so it also reads the lists of the threads that they follow.
type inbox struct {
	*API
	url string
	me  forge.Person
	// pending is what Mark has read of the to-dos, by their project.
	pending map[int64]page[todo]
}

// NewInbox reads a person's notifications on the forge whose pages are at url. Me is zero until Account has said.
func NewInbox(url, token string, me forge.Person) forge.Inbox {
	return &inbox{API: NewAPI(url, token), url: url, me: me, pending: map[int64]page[todo]{}}
}

// Teams implements forge.Inbox. As in API.Org, they are the subgroups.
func (in *inbox) Teams(ctx context.Context) ([]forge.Membership, error) {
	groups, err := rest.List[group](ctx, in.client, rest.Path("/groups?min_access_level=%d", guest))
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
			if top, err = in.groupNamed(ctx, org); rest.UnlessUnavailable(err) != nil {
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
