package ingest

import (
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// findThread is the stored thread with a number in a repository, or the issue that has moved away
// from there. If there is neither, it has no id.
func (a *changeApplier) findThread(repo model.Repo, kind model.ThreadKind, number int64) (model.Thread, error) {
	row, err := db.OrZero(a.tx.ThreadByNumber(a.ctx, repo.ID, kind, number))
	if err != nil || row.ID != 0 || kind != model.Issue {
		return row.Model(repo), model.Wrap(err, "read %s %d of %s", kind, number, repo.FullName)
	}
	id, err := db.OrZero(a.tx.MovedIssue(a.ctx, repo.ID, number))
	if err != nil || id == 0 {
		return row.Model(repo), model.Wrap(err, "check whether issue %d of %s has moved", number, repo.FullName)
	}
	moved, err := a.tx.Thread(a.ctx, id)
	return moved, model.Wrap(err, "read thread %d", id)
}

// moveIssue brings the stored issue to the place that the change describes. A change
// about that place may have come first, and then the issue is stored twice.
func (a *changeApplier) moveIssue(repo model.Repo) error {
	from, err := db.OrZero(a.tx.RepoOnForge(a.ctx, a.resolver.connection.ID, a.change.From.RepoID))
	if err != nil {
		return fmt.Errorf("read forge repository %d: %w", a.change.From.RepoID, err)
	}
	row, err := db.OrZero(a.tx.ThreadByNumber(a.ctx, from.ID, model.Issue, a.change.From.Number))
	if err != nil || row.ID == 0 {
		return model.Wrap(err, "read issue %d of %s", a.change.From.Number, from.FullName)
	}
	twin, err := a.findThread(repo, model.Issue, a.change.Thread.Number)
	if err != nil || twin.ID == row.ID {
		return err
	}
	issue := row.Model(model.Repo(from))
	if twin.ID == 0 {
		// The dates of the old place say nothing of the new one, so any description of that is newer.
		twin = issue
		twin.ID, twin.Repo, twin.Number, twin.UpdatedAt = 0, repo, a.change.Thread.Number, 1
	}
	if issue, err = a.MoveIssue(issue, twin.Repo, twin.Number, twin.ID); err != nil {
		return err
	}
	twin.ID, twin.IsConfidential = issue.ID, twin.IsConfidential || issue.IsConfidential
	return a.Save(twin)
}
