package db

import (
	"context"
	"encoding/json"
	"time"

	"belfry/app/model"
)

// PathsOf is the stored paths of a thread. Those of a local pull request are whatever it was last given.
func (q *Queries) PathsOf(ctx context.Context, thread model.Thread) (model.ChangedPaths, error) {
	if thread.Kind != model.Pull {
		return model.ChangedPaths{}, nil
	}
	row, err := OrZero(q.ChangedPathsRow(ctx, thread.ID))
	return model.ChangedPaths{Names: row.Names, IsCut: row.IsCut, Age: ageOfPaths(thread, row.ThreadID != 0, row.HeadSHA, row.BaseBranch)}, err
}

func ageOfPaths(pull model.Thread, areStored bool, head, base string) model.PathsAge {
	switch {
	case pull.Repo.Local():
		return model.PathsCurrent
	case !areStored:
		return model.PathsUnread
	case head != pull.HeadSHA || base != pull.BaseBranch:
		return model.PathsOutdated
	default:
		return model.PathsCurrent
	}
}

// FilesOf is PathsOf for the reading pane. Of a local pull request's files only the names are known.
func (q *Queries) FilesOf(ctx context.Context, thread model.Thread) (model.StoredFiles, error) {
	if thread.Kind != model.Pull {
		return model.StoredFiles{}, nil
	}
	row, err := OrZero(q.ChangedFilesRow(ctx, thread.ID))
	files := model.StoredFiles{Age: ageOfPaths(thread, row.ThreadID != 0, row.HeadSHA, row.BaseBranch), ArePathsCut: row.IsCut}
	if row.Files != "" {
		err = json.Unmarshal([]byte(row.Files), &files.ChangedFiles)
		return files, err
	}
	named := model.Map(model.ChangedPaths{Names: row.Names}.List(), func(path string) model.ChangedFile { return model.ChangedFile{Path: path} })
	files.ChangedFiles = model.ChangedFiles{Files: named, HasMore: row.IsCut}.First()
	return files, err
}

// SavePaths stores the paths that a pull request changes with the head and the base that it is given with.
func (tx *Tx) SavePaths(ctx context.Context, pull model.Thread, paths model.ChangedPaths) error {
	return tx.ReplaceChangedPaths(ctx, ReplaceChangedPathsParams{
		ThreadID: pull.ID, HeadSHA: pull.HeadSHA, BaseBranch: pull.BaseBranch, IsCut: paths.IsCut, Names: paths.Names,
	})
}

// SaveFiles adds what the reading pane shows to the paths that have just been saved.
func (tx *Tx) SaveFiles(ctx context.Context, pull model.ThreadID, files model.ChangedFiles) error {
	encoded, err := json.Marshal(files.First())
	if err != nil {
		return err
	}
	return tx.SetChangedFiles(ctx, string(encoded), pull)
}

// WantPaths has the paths of a pull request read from its forge, unless they are current, no token may read them,
// or Belfry has given up on this head. It tells whether they are on their way.
func (tx *Tx) WantPaths(ctx context.Context, pull model.Thread) (areComing bool, err error) {
	paths, err := tx.PathsOf(ctx, pull)
	if err != nil || paths.Age == model.PathsCurrent {
		return false, err
	}
	read, err := OrZero(tx.PathReadOf(ctx, pull.ID))
	if err != nil {
		return false, err
	}
	if read.ThreadID == 0 {
		if canAsk, _, err := tx.CanAskForPaths(ctx, pull, tx.Now); err != nil || !canAsk {
			return false, err
		}
	} else if read.HeadSHA == pull.HeadSHA && read.BaseBranch == pull.BaseBranch {
		// It may have been put off while nothing waited for it.
		return true, tx.Schedule(PathQueue, int64(read.ConnectionID), read.DueAt)
	}
	return true, tx.RestartPathRead(ctx, pull)
}

// RestartPathRead makes the read of a pull request's paths due now. Whatever waits for them keeps waiting.
func (tx *Tx) RestartPathRead(ctx context.Context, pull model.Thread) error {
	err := tx.AddPathRead(ctx, AddPathReadParams{
		ThreadID: pull.ID, ConnectionID: pull.Repo.ConnectionID, HeadSHA: pull.HeadSHA, BaseBranch: pull.BaseBranch, Now: tx.Now,
	})
	if err != nil {
		return err
	}
	return tx.Schedule(PathQueue, int64(pull.Repo.ConnectionID), tx.Now)
}

// RetryPaths is called when a connection has a new token, its own or a person's, which may read what the others could not.
func (tx *Tx) RetryPaths(ctx context.Context, connection model.ConnectionID) error {
	if err := tx.DeletePathFailures(ctx, connection); err != nil {
		return err
	}
	if err := tx.RestartPathReads(ctx, tx.Now, connection); err != nil {
		return err
	}
	return tx.Schedule(PathQueue, int64(connection), tx.Now)
}

// pathFailureLasts is how long a head is not asked for again. A token can gain a permission without being replaced.
const pathFailureLasts = 24 * time.Hour

// CanAskForPaths is false if no token may read a pull request's paths, or if Belfry has given up on its head. In the second case fault says why.
func (q *Queries) CanAskForPaths(ctx context.Context, pull model.Thread, now model.Time) (canAsk bool, fault string, err error) {
	failure, err := OrZero(q.PathFailureOf(ctx, pull.ID))
	if err != nil {
		return false, "", err
	}
	if failure.Fault != "" && failure.HeadSHA == pull.HeadSHA && failure.BaseBranch == pull.BaseBranch && now.Sub(failure.FailedAt) < pathFailureLasts {
		return false, failure.Fault, nil
	}
	if !pull.IsPersonal {
		if hasToken, err := q.HasConnectionToken(ctx, pull.Repo.ConnectionID); err != nil || hasToken {
			return hasToken, "", err
		}
	}
	tokens, err := q.OwnTokensForPaths(ctx, pull, 1)
	return len(tokens) > 0, "", err
}

// OwnTokensForPaths gives at most so many working tokens of people who may read a pull request.
// Those who were not notified of it on the forge are asked only if nobody was.
func (q *Queries) OwnTokensForPaths(ctx context.Context, pull model.Thread, most int64) ([]model.ForgeTokenID, error) {
	tokens, err := q.TokensOfListedThread(ctx, pull.ID, most)
	if err != nil || len(tokens) > 0 || pull.IsPersonal {
		return tokens, err
	}
	return q.TokensOfReaders(ctx, pull.Repo.ConnectionID, pull.ID, most)
}

// PathsAreComing tells whether a pull request's paths wait to be read.
func (q *Queries) PathsAreComing(ctx context.Context, pull model.ThreadID) (bool, error) {
	read, err := OrZero(q.PathReadOf(ctx, pull))
	return read.ThreadID != 0, err
}
