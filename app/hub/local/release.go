package local

import (
	"context"
	"fmt"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// ReleaseEdit is a release to be made, or a change to one. What is nil stays as it is.
type ReleaseEdit struct {
	Tag     *string
	Name    *string
	IsDraft *bool
	Seen    Seen
}

// CreateRelease makes a release in a local repository, and announces it unless it is a draft.
func (l *Local) CreateRelease(ctx context.Context, actor model.Actor, slug string, in ReleaseEdit) (model.Thread, error) {
	if in.Tag == nil {
		return model.Thread{}, model.Invalid("tag_name", "is required")
	}
	return inRepo(ctx, l, actor, slug, model.Write, func(a action, repo model.Repo) (model.Thread, error) {
		number, err := a.nextNumber(repo, model.Release)
		if err != nil {
			return model.Thread{}, err
		}
		release, err := a.addThread(model.Thread{Repo: repo, Kind: model.Release, Number: number, AuthorID: a.Actor.ID})
		if err != nil {
			return release, err
		}
		return a.editRelease(release, in)
	})
}

// EditRelease changes a local release. The release is announced once, when it is first published.
func (l *Local) EditRelease(ctx context.Context, actor model.Actor, slug string, id model.ThreadID, edit ReleaseEdit) (model.Thread, error) {
	return inRepo(ctx, l, actor, slug, model.Write, func(a action, repo model.Repo) (model.Thread, error) {
		release, err := a.tx.Thread(ctx, id)
		if err != nil {
			return release, db.OrNotFound(err, "release")
		}
		if release.Repo.ID != repo.ID || release.Kind != model.Release {
			return model.Thread{}, model.NotFound("release")
		}
		if edit.Tag, err = edit.Seen.change("tag_name", "tag", edit.Tag, release.Ref); err != nil {
			return release, err
		}
		if edit.Name, err = edit.Seen.change("name", "name", edit.Name, release.Title); err != nil {
			return release, err
		}
		return a.editRelease(release, edit)
	})
}

func (a action) editRelease(release model.Thread, edit ReleaseEdit) (_ model.Thread, err error) {
	if edit.Tag != nil {
		if release.Ref, err = input.ParseLine("tag_name", *edit.Tag); err != nil {
			return release, err
		}
		if err := a.checkTagIsFree(release); err != nil {
			return release, err
		}
	}
	if edit.Name != nil {
		if release.Title, err = input.ParseOptionalLine("name", *edit.Name); err != nil {
			return release, err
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

// checkTagIsFree refuses a tag that another release of the repository has.
func (a action) checkTagIsFree(release model.Thread) error {
	holder, err := db.OrZero(a.tx.ReleaseByTag(a.ctx, release.Repo.ID, release.Ref))
	if err != nil {
		return fmt.Errorf("check whether the tag %q is taken: %w", release.Ref, err)
	}
	if holder != 0 && holder != release.ID {
		return db.OrTaken(nil, "tag_name", release.Ref)
	}
	return nil
}
