package conversation

import (
	"context"
	"fmt"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// readFiles gives the stored list if it is that of the pull request as the forge has just described it. Failure is the forge's, in words for the reader.
func (v *visit) readFiles(ctx context.Context, h history, described model.Thread) (files model.ChangedFiles, failure string, err error) {
	stored, err := v.db.FilesOf(ctx, described)
	if err != nil || stored.Age == model.PathsCurrent {
		return stored.ChangedFiles, "", model.Wrap(err, "read the stored files of thread %d", described.ID)
	}
	if files, err = v.correspondent().Files(ctx, h.repo, h.thread); err != nil {
		return model.ChangedFiles{}, v.explain(err).Error(), nil
	}
	if files.HasMore || !described.HasDiffOf(v.thread) { // Rules need all the paths, and those of the head that they know.
		return files, "", nil
	}
	// The forge may have used up the time that it was given.
	return files, "", v.keepFiles(context.WithoutCancel(ctx), files)
}

func (v *visit) keepFiles(ctx context.Context, files model.ChangedFiles) error {
	return v.db.Write(ctx, func(tx *db.Tx) error {
		if _, err := access.ThreadFor(ctx, tx.Queries, v.user, v.thread.ID); err != nil {
			return unlessNotFound(err)
		}
		if err := v.paths.StoreFiles(ctx, tx, v.thread, files); err != nil {
			return fmt.Errorf("keep the files that user %d has read: %w", v.user.ID, err)
		}
		return nil
	})
}
