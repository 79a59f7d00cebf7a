package inbox

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// One search or preview has the paths of this many pull requests read, so that it cannot use up a forge's quota.
const maxPathReads = 100

// wantPaths has the paths of some pull requests read, in the order given, and counts those that lack current ones.
func (s *Inboxes) wantPaths(ctx context.Context, pulls []model.Thread) (lack model.LackOfPaths, err error) {
	if len(pulls) == 0 {
		return lack, nil
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (lack model.LackOfPaths, err error) {
		for _, pull := range pulls[:min(len(pulls), maxPathReads)] {
			areComing, err := tx.WantPaths(ctx, pull)
			if err != nil {
				return lack, fmt.Errorf("ask for the paths of thread %d: %w", pull.ID, err)
			}
			if areComing {
				lack.Coming++
			}
		}
		lack.NotComing = len(pulls) - lack.Coming
		return lack, nil
	})
}
