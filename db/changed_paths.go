package db

import (
	"context"

	"belfry/app/model"
)

// PathsOf is the stored paths of a thread. Those of a local pull request are whatever it was last given.
func (q *Queries) PathsOf(ctx context.Context, thread model.Thread) (model.ChangedPaths, error) {
	if thread.Kind != model.Pull {
		return model.ChangedPaths{}, nil
	}
	row, err := OrZero(q.ChangedPathsRow(ctx, thread.ID))
	paths := model.ChangedPaths{Names: row.Names, IsCut: row.IsCut}
	switch {
	case thread.Repo.Local():
	case row.ThreadID == 0:
		paths.Age = model.PathsUnread
	case row.HeadSHA != thread.HeadSHA || row.BaseBranch != thread.BaseBranch:
		paths.Age = model.PathsOutdated
	}
	return paths, err
}

// SavePaths stores the paths that a pull request changes with the head and the base that it is given with.
func (tx *Tx) SavePaths(ctx context.Context, pull model.Thread, paths model.ChangedPaths) error {
	return tx.ReplaceChangedPaths(ctx, ReplaceChangedPathsParams{
		ThreadID: pull.ID, HeadSHA: pull.HeadSHA, BaseBranch: pull.BaseBranch, IsCut: paths.IsCut, Names: paths.Names,
	})
}

// WantPaths has the paths of a pull request read from its forge, unless they are current. It tells whether they are on their way.
func (tx *Tx) WantPaths(ctx context.Context, pull model.Thread) (areComing bool, err error) {
	paths, err := tx.PathsOf(ctx, pull)
	if err != nil || paths.Age == model.PathsCurrent {
		return false, err
	}
	if canRead, err := tx.CanReadPaths(ctx, pull.Repo.ConnectionID, pull.ID); err != nil || !canRead {
		return false, err
	}
	return true, tx.AddPathRead(ctx, pull.ID, tx.Now)
}

// PathsAreComing tells whether a pull request's paths wait to be read.
func (q *Queries) PathsAreComing(ctx context.Context, pull model.ThreadID) (bool, error) {
	read, err := OrZero(q.PathReadOf(ctx, pull))
	return read.ThreadID != 0, err
}
