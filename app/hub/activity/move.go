package activity

import (
	"fmt"

	"belfry/app/model"
)

// MoveIssue gives an issue a number in another repository, and announces nothing. It keeps its id,
// and so its lines, subscriptions, mutes and links. Who may read it follows the new repository.
// If the issue is stored a second time, in its new place, that twin is merged into it.
func (a Action) MoveIssue(issue model.Thread, to model.Repo, number int64, twin model.ThreadID) (model.Thread, error) {
	// A forge gives the comments new ids.
	if err := a.tx.ForgetCommentIDs(a.ctx, issue.ID); err != nil {
		return issue, fmt.Errorf("forget the ids of the comments of thread %d: %w", issue.ID, err)
	}
	if twin != 0 {
		if err := a.tx.MergeIssues(a.ctx, twin, issue.ID); err != nil {
			return issue, fmt.Errorf("merge thread %d into thread %d: %w", twin, issue.ID, err)
		}
	}
	if err := a.tx.AddMovedIssue(a.ctx, issue.Repo.ID, issue.Number, issue.ID); err != nil {
		return issue, fmt.Errorf("record where thread %d was: %w", issue.ID, err)
	}
	if err := a.tx.MoveThread(a.ctx, to.ID, number, issue.ID); err != nil {
		return issue, fmt.Errorf("move thread %d to %s: %w", issue.ID, to.FullName, err)
	}
	if err := a.tx.MoveLines(a.ctx, to.ID, issue.ID); err != nil {
		return issue, fmt.Errorf("move the lines of thread %d: %w", issue.ID, err)
	}
	// An own token that could read it in its old place has shown no access to the new one.
	if err := a.tx.DeleteTokenThreadsElsewhere(a.ctx, issue.ID, to.ForgeID, number); err != nil {
		return issue, fmt.Errorf("end the access that own tokens gave to thread %d: %w", issue.ID, err)
	}
	users, err := a.tx.UsersWithLine(a.ctx, issue.ID)
	a.nudgeInboxes(users)
	issue.Repo, issue.Number = to, number
	return issue, model.Wrap(err, "list who has a line for thread %d", issue.ID)
}
