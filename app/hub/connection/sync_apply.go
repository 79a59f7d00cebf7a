package connection

import (
	"slices"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

// changesPerWrite keeps a long history from holding up other writers.
const changesPerWrite = 100

func (s *syncRun) applyFound(changes []forge.Change, isQuiet bool) error {
	return s.applyInSlices(changes, changesPerWrite, isQuiet)
}

// applyOldAndNew stores the old changes without telling anyone, and then the others as news.
func (s *syncRun) applyOldAndNew(changes []forge.Change, size int, isOld func(forge.Change) bool) error {
	old := slices.DeleteFunc(slices.Clone(changes), func(change forge.Change) bool { return !isOld(change) })
	if err := s.applyInSlices(old, size, true); err != nil {
		return err
	}
	return s.applyInSlices(slices.DeleteFunc(slices.Clone(changes), isOld), size, false)
}

func (s *syncRun) applyInSlices(changes []forge.Change, size int, isQuiet bool) error {
	err := db.WriteInSlices(s.ctx, s.forges.db, forge.CutExcerpts(s.connection, changes), size, func(tx *db.Tx, change forge.Change) error {
		return s.applyOne(tx, change, isQuiet)
	})
	return model.Wrap(err, "apply the changes of %s", s.connection.Name)
}

func (s *syncRun) applyOne(tx *db.Tx, change forge.Change, isQuiet bool) error {
	if change.Validate() != nil {
		return nil //nolint:nilerr // one odd entry must not stop every catch-up
	}
	if change.Comments != nil {
		change.ListedAt = min(s.token.Now, s.beganAt).Add(-activity.SameEventSlack)
	}
	if err := s.resolver(tx).Restrict(change); err != nil {
		return err
	}
	// The stored lists may lack the people in a change that happened after they were read.
	if !isQuiet && change.When() >= s.listsAt {
		isDeferred, err := deferIfUnsure(s.ctx, tx, s.connection, []forge.Change{change}, nil)
		if err != nil {
			return err
		}
		if isDeferred {
			return nil
		}
	}
	_, err := s.forges.ingester.Apply(s.ctx, tx, s.connection, change, tx.Now, isQuiet)
	return err
}
