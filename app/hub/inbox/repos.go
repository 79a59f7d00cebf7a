package inbox

import (
	"context"
	"slices"
	"strings"

	"belfry/app/model"
)

// InboxRepos lists the repositories that have lines in a box and whose name contains search, from the one after a slug.
func (s *Inboxes) InboxRepos(ctx context.Context, user model.User, box model.Box, search, after string) (page model.InboxRepoPage, err error) {
	tallies, err := s.tallies(ctx, user, model.InboxFilter{Box: box})
	if err != nil {
		return page, err
	}
	search, after = strings.ToLower(strings.TrimSpace(search)), strings.ToLower(after)
	repos := slices.DeleteFunc(model.ReposOfTallies(tallies), func(r model.InboxRepo) bool { return !strings.Contains(strings.ToLower(r.Slug+" "+r.Name), search) })
	page.Total = len(repos)
	repos = slices.DeleteFunc(repos, func(r model.InboxRepo) bool { return strings.ToLower(r.Slug) <= after })
	slices.SortFunc(repos, func(a, b model.InboxRepo) int {
		return strings.Compare(strings.ToLower(a.Slug), strings.ToLower(b.Slug))
	})
	page.Before, page.Repos = page.Total-len(repos), repos[:min(len(repos), model.DefaultPageSize)]
	if len(repos) > len(page.Repos) {
		page.Next = page.Repos[len(page.Repos)-1].Slug
	}
	return page, nil
}
