package paths

import (
	"cmp"
	"context"
	"fmt"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// StoredFiles gives what Belfry has of a pull request's files to someone who may read it.
func (s *PathReader) StoredFiles(ctx context.Context, user model.User, id model.ThreadID) (model.StoredFiles, error) {
	pull, err := access.ThreadFor(ctx, s.db.Queries, user, id)
	if err != nil {
		return model.StoredFiles{}, err
	}
	files, err := s.db.FilesOf(ctx, pull)
	return files, model.Wrap(err, "read the stored files of thread %d", id)
}

// WantFiles is StoredFiles for someone who waits for them. Unless they are current it has them read, before those of any search.
func (s *PathReader) WantFiles(ctx context.Context, user model.User, id model.ThreadID) (model.StoredFiles, error) {
	pull, err := access.ThreadFor(ctx, s.db.Queries, user, id)
	if err != nil {
		return model.StoredFiles{}, err
	}
	files, isToAsk, err := filesAndProgress(ctx, s.db.Queries, pull, s.db.Now())
	if err == nil && isToAsk {
		files, err = db.Writing(ctx, s.db, func(tx *db.Tx) (model.StoredFiles, error) { return hurry(ctx, tx, id) })
	}
	return files, model.Wrap(err, "ask for the files of thread %d", id)
}

func hurry(ctx context.Context, tx *db.Tx, id model.ThreadID) (model.StoredFiles, error) {
	pull, err := tx.Thread(ctx, id)
	if err != nil {
		return model.StoredFiles{}, fmt.Errorf("read the thread: %w", err)
	}
	if _, err := tx.WantPaths(ctx, pull); err != nil {
		return model.StoredFiles{}, fmt.Errorf("add the read: %w", err)
	}
	if err := tx.HurryPathRead(ctx, id); err != nil {
		return model.StoredFiles{}, fmt.Errorf("hurry the read: %w", err)
	}
	files, _, err := filesAndProgress(ctx, tx.Queries, pull, tx.Now)
	return files, err
}

// filesAndProgress also tells whether asking would change anything, which spares a page that polls the write.
func filesAndProgress(ctx context.Context, q *db.Queries, pull model.Thread, now model.Time) (files model.StoredFiles, isToAsk bool, err error) {
	// A read that ends between the two queries must not look as if none had been asked for.
	read, err := db.OrZero(q.PathReadOf(ctx, pull.ID))
	if err != nil {
		return files, false, fmt.Errorf("look for the read: %w", err)
	}
	if files, err = q.FilesOf(ctx, pull); err != nil || files.Age == model.PathsCurrent {
		return files, false, model.Wrap(err, "read what is stored")
	}
	if read.ThreadID != 0 {
		files.AreComing, files.Fault = true, read.Fault
		return files, !read.IsHurried || read.HeadSHA != pull.HeadSHA || read.BaseBranch != pull.BaseBranch, nil
	}
	if isToAsk, files.Fault, err = q.CanAskForPaths(ctx, pull, now); !isToAsk {
		files.Fault = cmp.Or(files.Fault, faultNoToken)
	}
	return files, isToAsk, model.Wrap(err, "check whether they can be asked for")
}
