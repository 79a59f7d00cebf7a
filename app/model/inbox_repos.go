package model

import (
	"cmp"
	"slices"
	"strings"
)

// InBadge is how many of a tally's lines count in the badge.
func (t InboxTally) InBadge() int {
	if t.IsUnread && !t.IsMuted {
		return t.Lines
	}
	return 0
}

// InboxRepo is a repository that has lines in a box.
type InboxRepo struct {
	Slug, Name string
	Lines      int
	Unread     int // counted like the badge
}

// Compare orders repositories by name.
func (r InboxRepo) Compare(other InboxRepo) int {
	return cmp.Or(strings.Compare(r.Name, other.Name), strings.Compare(r.Slug, other.Slug))
}

// ReposOfTallies adds up tallies by repository, in the order of their names.
func ReposOfTallies(tallies []InboxTally) (repos []InboxRepo) {
	index := map[string]int{}
	for _, tally := range tallies {
		i, isKnown := index[tally.RepoSlug]
		if !isKnown {
			i, index[tally.RepoSlug] = len(repos), len(repos)
			repos = append(repos, InboxRepo{Slug: tally.RepoSlug, Name: tally.RepoName})
		}
		repos[i].Lines += tally.Lines
		repos[i].Unread += tally.InBadge()
	}
	slices.SortFunc(repos, InboxRepo.Compare)
	return repos
}

// InboxRepoPage is one page of the repositories of a box, in the order of their slugs.
type InboxRepoPage struct {
	Repos         []InboxRepo
	Total, Before int    // those that fit the search, and those of them on earlier pages
	Next          string // the slug after which the next page begins; empty on the last
}
