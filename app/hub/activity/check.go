package activity

import (
	"belfry/app/model"
	"belfry/db"
)

// Check is the result of one check on one commit.
type Check struct {
	SHA   string
	Name  string
	State model.CheckState
	URL   string
}

func (c Check) failure(pull model.Thread) model.Event {
	return model.Event{Kind: model.CheckFailed, Thread: pull, Details: model.Details{Check: c.Name, SHA: c.SHA, URL: c.URL}}
}

// SetCheck records a result, and announces a failure on each open pull request at that head.
func (a Action) SetCheck(repo model.Repo, c Check) error {
	err := a.tx.SetCheck(a.ctx, db.SetCheckParams{RepoID: repo.ID, SHA: c.SHA, Name: c.Name, State: c.State, URL: c.URL, UpdatedAt: a.At})
	if err != nil {
		return err
	}
	pulls, err := a.tx.OpenPullsAtHead(a.ctx, repo.ID, c.SHA)
	if err != nil {
		return err
	}
	for _, pull := range pulls {
		a.activity.live.NudgeThread(a.tx, pull.ID)
		if err := a.AnnounceFailures(pull.Model(repo)); err != nil {
			return err
		}
	}
	return nil
}

// AnnounceFailures announces each check that fails on a pull request's head,
// once. It is also called when the head moves, as a result can come first.
func (a Action) AnnounceFailures(pull model.Thread) error {
	if pull.Kind != model.Pull || pull.State != model.Open || pull.HeadSHA == "" {
		return nil
	}
	checks, err := a.tx.ChecksAt(a.ctx, pull.Repo.ID, pull.HeadSHA)
	if err != nil {
		return err
	}
	a.Actor = model.Person{} // the author must hear, even if it was their push
	for _, c := range checks {
		if c.State != model.CheckFailure && c.State != model.CheckError {
			continue
		}
		isNew, err := isNews(a.tx.AnnounceCheck(a.ctx, pull.ID, c.SHA, c.Name))
		if err == nil && isNew {
			err = a.Emit(Check{SHA: c.SHA, Name: c.Name, URL: c.URL}.failure(pull))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
