package ingest

import (
	"fmt"

	"belfry/app/forge"
	"belfry/app/model"
)

// applyClosing announces each closing or merge once, even if it arrives after the thread has
// been reopened. A thread can be closed many times, so closings are told apart by their dates.
func (a *changeApplier) applyClosing() error {
	end := model.Closed
	if a.change.Thread.State == model.Merged {
		end = model.Merged
	}
	added, err := a.tx.AddForgeClosing(a.ctx, a.thread.ID, end, forge.WholeSecond(a.At))
	if err != nil {
		return fmt.Errorf("record the closing of thread %d: %w", a.thread.ID, err)
	}
	// A closing with a known date is a repeat, unless it has just closed an open thread. Then
	// the thread was closed, reopened and closed again within one second.
	closesNow := a.before.State == model.Open && !a.isStale
	if added == 0 && !closesNow {
		return a.RepeatEnd(a.thread, end)
	}
	if err := a.AnnounceEnd(a.thread, end); err != nil {
		return err
	}
	if a.thread.State != model.Open {
		return nil
	}
	// The reopening arrived before this closing. It is applied again, so that the next closing
	// is announced too.
	return a.ForgetClosing(a.thread)
}
