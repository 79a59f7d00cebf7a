package activity

import (
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// announceFailures announces the checks that have turned to failed on a pull request's head.
func (a Action) announceFailures(pull model.Thread) error {
	if pull.State != model.Open || pull.HeadSHA == "" {
		return nil
	}
	current, err := a.tx.CurrentChecks(a.ctx, pull.Repo.ID, pull.HeadSHA)
	if err != nil {
		return fmt.Errorf("read the checks of thread %d: %w", pull.ID, err)
	}
	failed := rules.SumChecks(current).Failed
	news, err := a.recordFailures(pull, failed)
	if err != nil {
		return err
	}
	// Nobody is notified of their own action, but the author must be, even after their own push.
	a.Actor = model.Person{}
	for _, check := range news {
		err := a.Emit(model.Event{Kind: model.CheckFailed, Thread: pull, Details: model.Details{
			Check: check.Name, Suite: check.Suite, Workflow: check.Workflow, IsSuite: check.IsSuite, SHA: pull.HeadSHA, URL: check.URL,
			Failing: len(failed), FirstFailing: failed[0].Name,
		}})
		if err != nil {
			return err
		}
	}
	if len(news) == 0 || len(news) < len(failed) {
		return nil
	}
	return a.followFailure(pull)
}

// recordFailures makes the record of announced failures equal to the checks that fail now, and
// lists those that are news. A check that has stopped failing is forgotten, so that its next failure is news.
func (a Action) recordFailures(pull model.Thread, failed []model.CheckResult) (news []model.CheckResult, err error) {
	ended, err := a.tx.AnnouncedChecks(a.ctx, pull.ID, pull.HeadSHA)
	if err != nil {
		return nil, fmt.Errorf("read the announced failures of thread %d: %w", pull.ID, err)
	}
	var standIns []db.AnnouncedChecksRow
	for _, check := range failed {
		key := db.AnnouncedChecksRow{Suite: check.Suite, Name: check.Name}
		if check.IsSuite {
			key.Name = ""
		}
		if i := slices.Index(ended, key); i >= 0 {
			ended = slices.Delete(ended, i, i+1)
			continue
		}
		// GitHub reports one failure twice, in either order: as a check, and as the check's suite.
		// The first check of a suite that has been announced is the failure that people know of.
		i := slices.IndexFunc(ended, func(old db.AnnouncedChecksRow) bool {
			return old == db.AnnouncedChecksRow{Suite: key.Suite} || old == db.AnnouncedChecksRow{Suite: model.SuiteNotKept, Name: key.Name}
		})
		if i >= 0 {
			standIns = append(standIns, ended[i])
			ended = slices.Delete(ended, i, i+1)
		} else {
			news = append(news, check)
		}
		if err := a.tx.AnnounceCheck(a.ctx, pull.ID, pull.HeadSHA, key.Suite, key.Name); err != nil {
			return nil, fmt.Errorf("record the failure of %q on thread %d: %w", check.Name, pull.ID, err)
		}
	}
	for _, key := range slices.Concat(ended, standIns) {
		if err := a.tx.ForgetAnnouncedCheck(a.ctx, pull.ID, pull.HeadSHA, key.Suite, key.Name); err != nil {
			return nil, fmt.Errorf("forget the failure of %q on thread %d: %w", key.Name, pull.ID, err)
		}
	}
	return news, nil
}
