package browse

import (
	"context"
	"strings"

	"belfry/app/model"
	"belfry/db"
)

// RepoDirectory lists the repositories that someone may read, by organization, with what they watch.
func (s *Catalog) RepoDirectory(ctx context.Context, user model.User, filter model.RepoFilter) (dir model.RepoDirectory, err error) {
	rows, err := s.db.ReposByName(ctx, db.ReposByNameParams{
		UserID: user.ID, After: filter.After, Search: strings.TrimSpace(filter.Search),
		OnlyWatched: filter.Watched, Size: model.DefaultPageSize + 1,
	})
	if err != nil {
		return dir, err
	}
	if len(rows) > model.DefaultPageSize {
		rows = rows[:model.DefaultPageSize]
		dir.Next = rows[len(rows)-1].Slug
	}
	for i, row := range rows {
		if i == 0 || rows[i-1].OrgID != row.OrgID {
			group, err := s.orgGroup(ctx, user, row.OrgID)
			if err != nil {
				return dir, err
			}
			dir.Orgs = append(dir.Orgs, group)
		}
		watched, err := s.inboxes.Watching(ctx, user, row.ID)
		if err != nil {
			return dir, err
		}
		group := &dir.Orgs[len(dir.Orgs)-1]
		group.Repos = append(group.Repos, model.WatchedRepo{Repo: model.Repo(row), Watched: watched})
	}
	return dir, nil
}

func (s *Catalog) orgGroup(ctx context.Context, user model.User, id model.OrgID) (model.OrgRepos, error) {
	org, err := s.db.OrgByID(ctx, id)
	if err != nil {
		return model.OrgRepos{}, err
	}
	administers, err := s.db.AdministersOrg(ctx, id, user.ID)
	if err != nil {
		return model.OrgRepos{}, err
	}
	watched, err := db.OrZero(s.db.OrgWatchedKinds(ctx, id, user.ID))
	return model.OrgRepos{Org: model.Org(org), Watched: watched, IsAdministered: administers}, err
}

// Repos lists the repositories that someone may read.
func (s *Catalog) Repos(ctx context.Context, user model.User, paging model.Paging) (model.Page[model.Repo], error) {
	rows, err := s.db.ReadableRepos(ctx, user.ID, model.RepoID(paging.Before), paging.Limit+1)
	repos := model.Map(rows, func(r db.Repo) model.Repo { return model.Repo(r) })
	return model.NewPage(repos, paging, func(r model.Repo) int64 { return int64(r.ID) }), err
}
