package ingest

import (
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
		fail := a.FailInSuite
		if described.IsSummary {
			fail = a.FailSuite
		}
		for _, pull := range pulls {
			if err := fail(pull.Model(repo), described.Suite, result); err != nil {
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
	if isFormer, err := a.tx.IsFormerHead(a.ctx, pull.ID, sha); err != nil || isFormer {
		return sha, err
	}
	return pull.HeadSHA, nil
}
