package local

import (
	"cmp"
	"context"

	"belfry/app/input"
	"belfry/app/model"
)

// Status is the result of a check on a commit of a local repository.
type Status struct {
	ID      int64 // when it was recorded, in Unix milliseconds
	SHA     string
	Context string // the check's name
	State   model.CheckState
}

// SetStatus records the result of a check.
func (l *Local) SetStatus(ctx context.Context, actor model.Actor, slug string, in Status) (status Status, err error) {
	if status.SHA, err = input.ParseName("sha", input.Keyword(in.SHA)); err != nil {
		return status, err
	}
	if status.Context, err = input.ParseLine("context", cmp.Or(input.OneLine(in.Context), "default")); err != nil {
		return status, err
	}
	status.State, err = input.Choose("state", string(in.State), model.CheckStates...)
	if err != nil {
		return status, err
	}
	return runOnce(ctx, l, actor, func(a action) (Status, error) {
		repo, err := localRepoFor(ctx, a.tx, actor.User, slug, model.Write)
		if err != nil {
			return status, err
		}
		status.ID = int64(a.At)
		return status, a.SetCheck(repo, status.SHA, model.CheckResult{Name: status.Context, State: status.State, At: a.At})
	})
}
