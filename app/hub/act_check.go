package hub

import (
	"belfry/app/model"
	"belfry/db"
)

// check is the result of one check on one commit.
type check struct {
	sha   string
	name  string
	state model.CheckState
	url   string
}

func checkFact(sha, name string) string { return "check " + sha + " " + name }

// setCheck records a result, and announces a failure on each open pull request at that head.
func (a act) setCheck(repo model.Repo, c check) error {
	err := a.tx.SetCheck(a.ctx, db.SetCheckParams{RepoID: repo.ID, SHA: c.sha, Name: c.name, State: c.state, URL: c.url, UpdatedAt: a.at})
	if err != nil {
		return err
	}
	pulls, err := a.tx.OpenPullsAtHead(a.ctx, repo.ID, c.sha)
	if err != nil {
		return err
	}
	for _, pull := range pulls {
		a.hub.nudgeThread(a.tx, pull.ID)
		if err := a.announceFailures(pull.Model(repo)); err != nil {
			return err
		}
	}
	return nil
}

// announceFailures announces each check that fails on a pull request's head,
// once. It is also called when the head moves, as a result can come first.
func (a act) announceFailures(pull model.Thread) error {
	if pull.Kind != model.Pull || pull.State != model.Open || pull.HeadSHA == "" {
		return nil
	}
	checks, err := a.tx.ChecksAt(a.ctx, pull.Repo.ID, pull.HeadSHA)
	if err != nil {
		return err
	}
	a.actor = model.Person{} // the author must hear, even if it was their push
	for _, c := range checks {
		if c.State != model.CheckFailure && c.State != model.CheckError {
			continue
		}
		isNew, err := a.isNews(pull, checkFact(c.SHA, c.Name))
		if err == nil && isNew {
			err = a.emit(model.Event{Kind: model.CheckFailed, Thread: pull, Details: model.Details{Check: c.Name, SHA: c.SHA, URL: c.URL}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
