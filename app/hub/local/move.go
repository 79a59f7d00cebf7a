package local

import (
	"context"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/model"
)

// MoveIssue moves a local issue to another local repository, for someone who may write to both.
func (l *Local) MoveIssue(ctx context.Context, actor model.Actor, ref access.ThreadRef, slug string) (model.Thread, error) {
	if slug = strings.TrimSpace(slug); !strings.Contains(slug, "/") {
		return model.Thread{}, model.Invalid("repository", "must name a repository, as in acme/api")
	}
	return onThread(ctx, l, actor, ref, asWriter, onlyIssues, func(a action, issue model.Thread) (model.Thread, error) {
		to, err := localRepoFor(ctx, a.tx, actor.User, slug, model.Write)
		if err != nil {
			return issue, err
		}
		if to.ID == issue.Repo.ID {
			return issue, model.Invalid("repository", "%s is in %s already", issue.Ref, to.FullName)
		}
		number, err := a.nextSharedNumber(to)
		if err != nil {
			return issue, err
		}
		if issue, err = a.MoveIssue(issue, to, number, 0); err != nil {
			return issue, err
		}
		issue.Ref = refOf(number)
		err = a.touch(&issue)
		return issue, err
	})
}
