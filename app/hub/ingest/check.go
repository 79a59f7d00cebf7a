package ingest

import (
	"strconv"

	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

func (a *changeApplier) checked(repo model.Repo) (err error) {
	described := a.change.Check
	result := activity.Check{Name: Text(described.Name), State: described.State, URL: Link(described.URL)}
	if result.SHA, err = a.checkedHead(repo); err != nil {
		return err
	}
	if described.Suite != 0 && described.State == model.CheckFailure {
		pulls, err := a.tx.OpenPullsAtHead(a.ctx, repo.ID, result.SHA)
		if err != nil {
			return err
		}
		for _, pull := range pulls {
			if err := a.failedInSuite(pull.Model(repo), result); err != nil {
				return err
			}
		}
	}
	if described.IsSummary {
		return nil
	}
	return a.SetCheck(repo, result)
}

// checkedHead is the head that a check speaks of. A pipeline may run on a
// trial merge, which stands for its pull request's head.
func (a *changeApplier) checkedHead(repo model.Repo) (string, error) {
	sha := Text(a.change.Check.SHA)
	pull, err := a.tx.ThreadByNumber(a.ctx, repo.ID, model.Pull, a.change.Check.Pull)
	if db.Missing(err) {
		return sha, nil
	}
	if err != nil || pull.HeadSHA == "" {
		return sha, err
	}
	if isFormer, err := a.tx.IsAnnounced(a.ctx, pull.ID, wasHeadFact+sha); err != nil || isFormer {
		return sha, err
	}
	return pull.HeadSHA, nil
}

// failedInSuite keeps a suite and its failed check from both being announced.
// The suite is announced only as the first word of a failure on this head,
// and then stands for the first of its checks that is heard of.
func (a *changeApplier) failedInSuite(pull model.Thread, result activity.Check) error {
	suite := "suite " + strconv.FormatInt(a.change.Check.Suite, 10)
	if !a.change.Check.IsSummary {
		stands, err := a.tx.IsAnnounced(a.ctx, pull.ID, suite)
		if err != nil || !stands {
			return err
		}
		if _, err := a.IsNews(pull, activity.CheckFact(result.SHA, result.Name)); err != nil {
			return err
		}
		return a.tx.ForgetAnnouncement(a.ctx, pull.ID, suite)
	}
	anyCheck := activity.CheckFact(result.SHA, "")
	if isKnown, err := a.tx.AnnouncedWithin(a.ctx, pull.ID, anyCheck, anyCheck+"\U0010FFFF"); err != nil || isKnown {
		return err
	}
	for _, fact := range []string{suite, anyCheck} {
		if _, err := a.IsNews(pull, fact); err != nil {
			return err
		}
	}
	return a.Emit(model.Event{
		Kind: model.CheckFailed, Thread: pull, Details: model.Details{Check: result.Name, SHA: result.SHA, URL: result.URL},
	})
}
