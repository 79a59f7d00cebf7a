package local

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"

	"belfry/app/input"
	"belfry/app/model"
)

// Status is the result of a check on a commit of a local repository.
type Status struct {
	ID       int64 // when it was recorded, in Unix milliseconds
	SHA      string
	Context  string // the check's name
	State    model.CheckState
	Workflow string // if set, it tells the check from one of the same name in another workflow
	URL      string // of its log
}

// SetStatus records the result of a check.
func (l *Local) SetStatus(ctx context.Context, actor model.Actor, slug string, in Status) (Status, error) {
	status, err := parseStatus(in)
	if err != nil {
		return status, err
	}
	return inRepo(ctx, l, actor, slug, model.Write, func(a action, repo model.Repo) (Status, error) {
		status.ID = int64(a.At)
		return status, a.SetCheck(repo, status.SHA, model.CheckResult{
			Name: status.Context, Suite: suiteOf(status.Workflow), Workflow: status.Workflow, State: status.State, URL: status.URL, At: a.At,
		})
	})
}

func parseStatus(in Status) (status Status, err error) {
	if status.SHA, err = input.ParseName("sha", input.Keyword(in.SHA)); err != nil {
		return status, err
	}
	if status.Context, err = input.ParseLine("context", cmp.Or(input.OneLine(in.Context), "default")); err != nil {
		return status, err
	}
	if status.Workflow, err = input.ParseOptionalLine("workflow", in.Workflow); err != nil {
		return status, err
	}
	status.URL = input.SafeLink(in.URL)
	status.State, err = input.Choose("state", string(in.State), model.CheckStates...)
	return status, err
}

// suiteOf stands in for the id of a workflow's run, which a local repository does not have.
// It is positive, and small enough for JSON's numbers to hold exactly.
func suiteOf(workflow string) int64 {
	if workflow == "" {
		return 0
	}
	sum := sha256.Sum256([]byte(workflow))
	return int64(binary.BigEndian.Uint64(sum[:])>>12) + 1
}
