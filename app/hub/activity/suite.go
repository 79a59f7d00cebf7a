package activity

import (
	"fmt"

	"belfry/app/model"
)

// GitHub reports one failure twice, in either order: as a check, and as the suite that the
// check belongs to. These two actions announce it once.

// FailSuite announces a failed suite, unless a failure on that commit has been announced already.
func (a Action) FailSuite(pull model.Thread, suite int64, result Check) error {
	isKnown, err := a.tx.HasAnnouncedCheck(a.ctx, pull.ID, result.SHA)
	if err != nil {
		return fmt.Errorf("look for an announced failure on %s: %w", result.SHA, err)
	}
	if isKnown {
		return nil
	}
	if err := a.tx.AnnounceSuite(a.ctx, pull.ID, suite); err != nil {
		return fmt.Errorf("record the failure of suite %d: %w", suite, err)
	}
	if _, err := a.tx.AnnounceCheck(a.ctx, pull.ID, result.SHA, ""); err != nil {
		return fmt.Errorf("record the failure on %s: %w", result.SHA, err)
	}
	return a.Emit(result.failureEvent(pull))
}

// MatchCheckToSuite handles a failed check that arrives after its suite's failure was announced. The
// first such check is the failure that people already know of, so it is marked as announced.
// Any further check of that suite is announced as usual.
func (a Action) MatchCheckToSuite(pull model.Thread, suite int64, result Check) error {
	wasAnnounced, err := a.tx.ForgetAnnouncedSuite(a.ctx, pull.ID, suite)
	if err != nil {
		return fmt.Errorf("match a check to suite %d: %w", suite, err)
	}
	if wasAnnounced == 0 {
		return nil
	}
	if _, err := a.tx.AnnounceCheck(a.ctx, pull.ID, result.SHA, result.Name); err != nil {
		return fmt.Errorf("record the failure of %s: %w", result.Name, err)
	}
	return nil
}
