package browse

import (
	"context"
	"fmt"
	"strings"

	"belfry/app/model"
	"belfry/db"
)

// RepoDirectory lists the repositories that someone may read, by organization, with what they watch.
func (c *Catalog) RepoDirectory(ctx context.Context, user model.User, filter model.RepoFilter) (dir model.RepoDirectory, err error) {
	rows, err := c.db.ReposByName(ctx, db.ReposByNameParams{
		UserID: user.ID, After: filter.After, Search: strings.TrimSpace(filter.Search),
		OnlyWatched: filter.Watched, Size: model.DefaultPageSize + 1,
	})
	if err != nil {
		return dir, fmt.Errorf("read the repository directory for user %d: %w", user.ID, err)
	}
	if len(rows) > model.DefaultPageSize {
		rows = rows[:model.DefaultPageSize]
		dir.Next = rows[len(rows)-1].Slug
	}
	for i, row := range rows {
		if i == 0 || rows[i-1].OrgID != row.OrgID {
			group, err := c.orgGroup(ctx, user, row.OrgID)
			if err != nil {
				return dir, err
			}
			dir.Orgs = append(dir.Orgs, group)
		}
		watched, err := c.inboxes.RepoWatch(ctx, user, model.Repo(row))
		if err != nil {
			return dir, err
		}
		group := &dir.Orgs[len(dir.Orgs)-1]
		group.Repos = append(group.Repos, watched)
	}
	return dir, nil
}

func (c *Catalog) orgGroup(ctx context.Context, user model.User, id model.OrgID) (model.OrgRepos, error) {
	org, err := c.db.OrgByID(ctx, id)
	if err != nil {
		return model.OrgRepos{}, fmt.Errorf("read organization %d: %w", id, err)
	}
	administers, err := c.db.AdministersOrg(ctx, id, user.ID)
	if err != nil {
		return model.OrgRepos{}, fmt.Errorf("check whether user %d administers %s: %w", user.ID, org.Slug, err)
	}
	watched, err := db.OrZero(c.db.OrgWatchedKinds(ctx, id, user.ID))
	if err != nil {
		return model.OrgRepos{}, fmt.Errorf("read what user %d watches in %s: %w", user.ID, org.Slug, err)
	}
	return model.OrgRepos{Org: model.Org(org), Watched: watched, IsAdministered: administers}, nil
}

// Repos lists the repositories that someone may read.
func (c *Catalog) Repos(ctx context.Context, user model.User, paging model.Paging) (model.Page[model.Repo], error) {
	rows, err := c.db.ReadableRepos(ctx, user.ID, model.RepoID(paging.Before), paging.Limit+1)
	if err != nil {
		return model.Page[model.Repo]{}, fmt.Errorf("list the repositories that user %d may read: %w", user.ID, err)
	}
	repos := model.Map(rows, func(r db.Repo) model.Repo { return model.Repo(r) })
	return model.NewPage(repos, paging, func(r model.Repo) int64 { return int64(r.ID) }), nil
}
