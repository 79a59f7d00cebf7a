package activity

import (
	"fmt"

	"belfry/app/model"
)

// ReceivePaths stores the paths that were read for a pull request, which is given as it was when the reading began.
// If its head or base has changed since, they are to be read again, and whatever waits for them keeps waiting.
func (a Action) ReceivePaths(read model.Thread, paths model.ChangedPaths) error {
	if err := a.tx.SavePaths(a.ctx, read, paths); err != nil {
		return fmt.Errorf("store the paths of thread %d: %w", read.ID, err)
	}
	pull, err := a.tx.Thread(a.ctx, read.ID)
	if err != nil {
		return fmt.Errorf("read thread %d: %w", read.ID, err)
	}
	if pull.HeadSHA != read.HeadSHA || pull.BaseBranch != read.BaseBranch {
		return nil
	}
	return a.EndWaitForPaths(pull)
}

// EndWaitForPaths decides all that has waited for a pull request's paths, with those that are stored now.
func (a Action) EndWaitForPaths(pull model.Thread) error {
	return model.Wrap(a.tx.DeletePathRead(a.ctx, pull.ID), "end the reading of the paths of thread %d", pull.ID)
}
