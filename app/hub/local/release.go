package local

import (
	"context"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// ReleaseEdit is a release to be made, or a change to one. What is nil stays as it is.
type ReleaseEdit struct {
	Tag     *string
	Name    *string
	IsDraft *bool
}

// CreateRelease makes a release in a local repository, and announces it unless it is a draft.
func (s *Local) CreateRelease(ctx context.Context, actor model.Actor, slug string, in ReleaseEdit) (model.Thread, error) {
	if in.Tag == nil {
		return model.Thread{}, model.Invalid("tag_name", "is required")
	}
	return runOnce(ctx, s, actor, func(a action) (release model.Thread, err error) {
		release = model.Thread{Kind: model.Release, State: model.Open, AuthorID: a.Actor.ID, CreatedAt: a.At, UpdatedAt: a.At}
		if release.Repo, err = localRepoFor(ctx, a.tx, actor.User, slug, model.Write); err != nil {
			return release, err
		}
		if release.Number, err = a.nextNumber(release.Repo, model.Release); err != nil {
			return release, err
		}
		if release, err = a.tx.AddThread(ctx, release); err != nil {
			return release, err
		}
		return a.editRelease(release, in)
	})
}

// EditRelease changes a local release. It announces once, when it is first published.
func (s *Local) EditRelease(ctx context.Context, actor model.Actor, slug string, id model.ThreadID, edit ReleaseEdit) (model.Thread, error) {
	return runOnce(ctx, s, actor, func(a action) (model.Thread, error) {
		repo, err := localRepoFor(ctx, a.tx, actor.User, slug, model.Write)
		if err != nil {
			return model.Thread{}, err
		}
		release, err := a.tx.Thread(ctx, id)
		if err != nil {
			return release, db.OrNotFound(err, "release")
		}
		if release.Repo.ID != repo.ID || release.Kind != model.Release {
			return model.Thread{}, model.NotFound("release")
		}
		return a.editRelease(release, edit)
	})
}

func (a action) editRelease(release model.Thread, edit ReleaseEdit) (_ model.Thread, err error) {
	if edit.Tag != nil {
		if release.Ref, err = input.ParseLine("tag_name", *edit.Tag); err != nil {
			return release, err
		}
		if other, err := a.tx.ReleaseByTag(a.ctx, release.Repo.ID, release.Ref); !db.Missing(err) && other != release.ID {
			return release, db.OrTaken(err, "tag_name", release.Ref)
		}
	}
	if edit.Name != nil {
		if release.Title = input.OneLine(*edit.Name); release.Title != "" {
			if _, err := input.ParseLine("name", release.Title); err != nil {
				return release, err
			}
		}
	}
	if edit.IsDraft != nil {
		release.IsDraft = *edit.IsDraft
	}
	release.State = model.Published
	if release.IsDraft {
		release.State = model.Open
	}
	if err := a.touch(&release); err != nil {
		return release, err
	}
	return release, a.Open(release, nil)
}
