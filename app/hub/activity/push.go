package activity

import (
	"cmp"
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/db"
)

// PushBranch records that the actor moved a branch, and announces what follows from the checks
// on its new head. Only the default branch is followed.
func (a Action) PushBranch(repo model.Repo, push model.BranchPush) error {
	if push.Branch != repo.DefaultBranch {
		return nil
	}
	stored, err := a.tx.PushesOfCommit(a.ctx, repo.ID, push.SHA)
	if err != nil {
		return fmt.Errorf("list the pushes of %s: %w", push.SHA, err)
	}
	// Working out the head reads many pushes, and a forge's push of a new commit is stored without it.
	var head model.BranchPush
	if repo.Local() || len(stored) > 0 {
		if head, err = a.tx.DefaultHead(a.ctx, repo); err != nil {
			return fmt.Errorf("read the head of %s: %w", repo.FullName, err)
		}
	}
	if repo.Local() && push.SHA != head.SHA {
		push.Before = head.SHA
	}
	before, err := a.tx.PushOf(a.ctx, repo.ID, push.Branch, push.Before)
	if err != nil {
		return fmt.Errorf("read the push of %s: %w", push.Before, err)
	}
	// The date may be the commit's, and an old commit can be pushed after a newer one.
	a.At = max(a.At, before.PushedAt)
	// A branch can be set back to a commit that it has had before.
	movesHead := head.SHA != "" && push.Before == head.SHA && push.SHA != head.SHA
	if err := a.storePush(repo, push, movesHead); err != nil {
		return err
	}
	return a.UpdateBranch(repo)
}

// PushHead records that the actor pushed a pull request's head. AnnounceHead announces what follows.
func (a Action) PushHead(repo model.Repo, sha string) error {
	return a.storePush(repo, model.BranchPush{SHA: sha}, false)
}

// storePush adds a push. If it is stored already, and isNew does not say otherwise, it fills in what was not known.
func (a Action) storePush(repo model.Repo, push model.BranchPush, isNew bool) error {
	stored, err := a.tx.PushesOfCommit(a.ctx, repo.ID, push.SHA)
	if err != nil {
		return fmt.Errorf("list the pushes of %s: %w", push.SHA, err)
	}
	i := slices.IndexFunc(stored, func(p db.Push) bool {
		return p.Branch == push.Branch && (p.BeforeSHA == push.Before || p.BeforeSHA == "" || push.Before == "")
	})
	if i < 0 || isNew {
		err = a.tx.InsertPush(a.ctx, db.InsertPushParams{
			RepoID: repo.ID, Branch: push.Branch, SHA: push.SHA, BeforeSHA: push.Before, ActorID: a.Actor.ID,
			Title: push.Title, URL: push.URL, PushedAt: a.At, CreatedAt: a.tx.Now,
		})
		return model.Wrap(err, "store the push of %s", push.SHA)
	}
	old := stored[i]
	err = a.tx.UpdatePush(a.ctx, db.UpdatePushParams{
		ID: old.ID, BeforeSHA: cmp.Or(old.BeforeSHA, push.Before), ActorID: cmp.Or(old.ActorID, a.Actor.ID),
		Title: cmp.Or(old.Title, push.Title), URL: cmp.Or(old.URL, push.URL),
	})
	return model.Wrap(err, "complete the push of %s", push.SHA)
}
