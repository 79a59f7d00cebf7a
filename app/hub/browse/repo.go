package browse

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// RepoOverview finds a repository for someone who may read it.
func (c *Catalog) RepoOverview(ctx context.Context, user model.User, slug string) (o model.RepoOverview, err error) {
	if o.Repo, err = c.access.Repo(ctx, user, slug, model.Read); err != nil {
		return o, err
	}
	if o.Permission, err = c.access.Permission(ctx, user, o.Repo.ID); err != nil {
		return o, err
	}
	if o.WatchedRepo, err = c.inboxes.RepoWatch(ctx, user, o.Repo); err != nil {
		return o, err
	}
	open, err := c.db.OpenThreadCounts(ctx, o.Repo.ID, user.ID)
	if err != nil {
		return o, fmt.Errorf("count the open threads of %s: %w", o.Repo.Slug, err)
	}
	o.OpenIssues, o.OpenPulls, o.OpenDiscussions, o.OpenBuilds = int(open.Issues), int(open.Pulls), int(open.Discussions), int(open.Builds)
	for _, kind := range []model.ThreadKind{model.Discussion, model.Build} {
		readsAny, err := c.db.ReadsAnyOfKind(ctx, o.Repo.ID, kind, user.ID)
		if err != nil {
			return o, fmt.Errorf("look for a %s in %s: %w", kind, o.Repo.Slug, err)
		}
		if readsAny {
			o.RareKinds |= model.ThreadKinds(kind)
		}
	}
	return o, nil
}

// RepoThreads lists the threads of a repository that someone may read, newest
// first. Draft releases are for those who may write.
func (c *Catalog) RepoThreads(ctx context.Context, user model.User, in model.RepoOverview, filter model.ThreadFilter, paging model.Paging) (model.Page[model.ListedThread], error) {
	if in.Permission < model.Write {
		filter.Open &^= model.ThreadKinds(model.Release)
	}
	rows, err := c.db.ListedThreads(ctx, db.ListedThreadsParams{
		RepoID: in.Repo.ID, UserID: user.ID, OpenKinds: int64(filter.Open), EndedKinds: int64(filter.Ended),
		Before: model.ThreadID(paging.Before), Size: paging.Limit + 1,
	})
	if err != nil {
		return model.Page[model.ListedThread]{}, fmt.Errorf("list the threads of %s: %w", in.Repo.Slug, err)
	}
	threads := model.Map(rows, func(row db.ListedThreadsRow) model.ListedThread {
		return model.ListedThread{Thread: row.Thread.Model(in.Repo), Author: row.Author, Comments: row.Comments}
	})
	return model.NewPage(threads, paging, func(t model.ListedThread) int64 { return int64(t.Thread.ID) }), nil
}
