package github

import (
	"belfry/app/forge"
	"belfry/app/model"
)

type discussion struct {
	issue
	StateReason string `json:"state_reason"`
}

func (d discussion) thread() forge.Thread {
	thread := d.issue.thread()
	thread.Kind = model.Discussion
	// The state "locked" hides whether it is closed too.
	if d.State == "locked" && d.StateReason != "" && d.StateReason != "reopened" {
		thread.State = model.Closed
	}
	return thread
}
