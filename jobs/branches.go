package jobs

import (
	"belfry/app/hub/branch"
	"belfry/db"
)

// Branches is the queue of what is due by the clock for failing branches. It has one lane.
func Branches(branches *branch.Branches) Queue {
	return oneLane(db.BranchQueue, branch.NextDue, branches.TendBranches)
}
