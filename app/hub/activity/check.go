package activity

import (
	"fmt"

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

func (c Check) failureEvent(pull model.Thread) model.Event {
	return model.Event{Kind: model.CheckFailed, Thread: pull, Details: model.Details{Check: c.Name, SHA: c.SHA, URL: c.URL}}
}

// SetCheck records a result, and announces a failure on each open pull request at that head.
func (a Action) SetCheck(repo model.Repo, c Check) error {
	err := a.tx.SetCheck(a.ctx, db.SetCheckParams{RepoID: repo.ID, SHA: c.SHA, Name: c.Name, State: c.State, URL: c.URL, UpdatedAt: a.At})
	if err != nil {
		return fmt.Errorf("store the check %q on %s: %w", c.Name, c.SHA, err)
	}
	pulls, err := a.tx.PullsAtHead(a.ctx, repo.ID, c.SHA)
	if err != nil {
		return fmt.Errorf("find the pull requests of %s at %s: %w", repo.FullName, c.SHA, err)
	}
	for _, row := range pulls {
		pull := row.Model(repo)
		a.nudge(pull)
		if err := a.AnnounceFailures(pull); err != nil {
			return err
		}
	}
	return nil
}

// AnnounceFailures announces, once each, the checks that have failed on a pull request's head.
// Call it when the head moves too, because a commit's results can arrive before the push does.
func (a Action) AnnounceFailures(pull model.Thread) error {
	if pull.Kind != model.Pull || pull.State != model.Open || pull.HeadSHA == "" {
		return nil
	}
	checks, err := a.tx.ChecksAt(a.ctx, pull.Repo.ID, pull.HeadSHA)
	if err != nil {
		return fmt.Errorf("read the checks of thread %d: %w", pull.ID, err)
	}
	// Nobody is notified of their own action, but the author must be, even after their own push.
	a.Actor = model.Person{}
	for _, c := range checks {
		if c.State != model.CheckFailure && c.State != model.CheckError {
			continue
		}
		added, err := a.tx.AnnounceCheck(a.ctx, pull.ID, c.SHA, c.Name)
		if err != nil {
			return fmt.Errorf("record the failure of %q on thread %d: %w", c.Name, pull.ID, err)
		}
		if added == 0 {
			continue
		}
		if err := a.Emit(Check{SHA: c.SHA, Name: c.Name, URL: c.URL}.failureEvent(pull)); err != nil {
			return err
		}
	}
	return nil
}
