package local

import (
	"cmp"
	"context"
	"fmt"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// Push is a branch moving to a commit.
type Push struct {
	Branch string
	SHA    string
	Title  string // of the commit
}

// PushBranch records that the actor pushed to a branch of a local repository. Only the default branch is followed.
func (l *Local) PushBranch(ctx context.Context, actor model.Actor, slug string, in Push) (err error) {
	var push model.BranchPush
	if push.Branch, err = input.ParseBranch("branch", in.Branch); err != nil {
		return err
	}
	if push.SHA, err = input.ParseName("sha", input.Keyword(in.SHA)); err != nil {
		return err
	}
	if push.Title, err = input.ParseOptionalLine("title", in.Title); err != nil {
		return err
	}
	_, err = inRepo(ctx, l, actor, slug, model.Write, func(a action, repo model.Repo) (model.Repo, error) {
		return repo, a.PushBranch(repo, push)
	})
	return err
}

// pushMerge moves a merged pull request's base branch to its merge commit. If that commit's push
// was reported first, the branch may have moved on since, and is left where it is.
func (a action) pushMerge(pull model.Thread) error {
	push := model.BranchPush{Branch: cmp.Or(pull.BaseBranch, pull.Repo.DefaultBranch), SHA: pull.MergeSHA, Title: pull.Title}
	known, err := a.tx.PushOf(a.ctx, pull.Repo.ID, push.Branch, push.SHA)
	if err != nil {
		return fmt.Errorf("read the push of %s: %w", push.SHA, err)
	}
	if known.SeenAt != 0 {
		return a.UpdateBranch(pull.Repo)
	}
	return a.PushBranch(pull.Repo, push)
}

// RepoEdit is a change to a local repository. What is nil stays as it is.
type RepoEdit struct{ DefaultBranch *string }

// EditRepo changes a local repository. A thread about its former default branch is closed without a word.
func (l *Local) EditRepo(ctx context.Context, user model.User, slug string, edit RepoEdit) (model.Repo, error) {
	return db.Writing(ctx, l.db, func(tx *db.Tx) (model.Repo, error) {
		repo, err := localRepoFor(ctx, tx, user, slug, model.Admin)
		if err != nil || edit.DefaultBranch == nil {
			return repo, err
		}
		if repo.DefaultBranch, err = input.ParseBranch("default_branch", *edit.DefaultBranch); err != nil {
			return repo, err
		}
		if err := tx.SetDefaultBranch(ctx, repo.DefaultBranch, repo.ID); err != nil {
			return repo, fmt.Errorf("set the default branch of %s: %w", repo.Slug, err)
		}
		return repo, l.activity.Begin(ctx, tx, user.Person()).UpdateBranch(repo)
	})
}
