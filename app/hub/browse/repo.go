package browse

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// RepoOverview finds a repository for someone who may read it.
func (s *Catalog) RepoOverview(ctx context.Context, user model.User, slug string) (o model.RepoOverview, err error) {
	if o.Repo, err = s.access.Repo(ctx, user, slug, model.Read); err != nil {
		return o, err
	}
	if o.Permission, err = s.access.Permission(ctx, user, o.Repo.ID); err != nil {
		return o, err
	}
	if o.Watched, err = s.inboxes.Watching(ctx, user, o.Repo.ID); err != nil {
		return o, err
	}
	open, err := s.db.OpenThreadCounts(ctx, o.Repo.ID, user.ID)
	o.OpenIssues, o.OpenPulls = int(open.Issues), int(open.Pulls)
	return o, err
}

// RepoThreads lists the threads of a repository that someone may read, newest
// first. Draft releases are for those who may write.
func (s *Catalog) RepoThreads(ctx context.Context, user model.User, in model.RepoOverview, filter model.ThreadFilter, paging model.Paging) (model.Page[model.ListedThread], error) {
	if in.Permission < model.Write {
		filter.Open &^= model.ThreadKinds(model.Release)
	}
	rows, err := s.db.ListedThreads(ctx, db.ListedThreadsParams{
		RepoID: in.Repo.ID, UserID: user.ID, OpenKinds: int64(filter.Open), EndedKinds: int64(filter.Ended),
		Before: model.ThreadID(paging.Before), Size: paging.Limit + 1,
	})
	threads := model.Map(rows, func(row db.ListedThreadsRow) model.ListedThread {
		return model.ListedThread{Thread: row.Thread.Model(in.Repo), Author: row.Author, Comments: row.Comments}
	})
	return model.NewPage(threads, paging, func(t model.ListedThread) int64 { return int64(t.Thread.ID) }), err
}
