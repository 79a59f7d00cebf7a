package github

import (
	"cmp"

	"belfry/app/forge"
	"belfry/app/model"
)

var alertActions = map[string]forge.Action{
	"created": forge.Opened, "appeared_in_branch": forge.Opened,
	"reopened": forge.Reopened, "reopened_by_user": forge.Reopened, "auto_reopened": forge.Reopened, "reintroduced": forge.Reopened,
}

func (s scanner) change(h hook) forge.Change {
	// Code scanning also reports on pull requests and other branches, where a finding is its author's business.
	if h.Ref != "" && h.Repository.DefaultBranch != "" && h.Ref != "refs/heads/"+h.Repository.DefaultBranch {
		return forge.Change{}
	}
	change := h.change(forge.Seen, s.thread(h.Alert))
	if h.Action == "resolved" {
		change.Thread.State = model.Closed
	}
	if change.Thread.State == model.Open {
		change.Action = cmp.Or(alertActions[h.Action], forge.Seen)
	}
	return change
}
