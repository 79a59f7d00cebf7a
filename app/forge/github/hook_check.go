package github

import (
	"cmp"

	"belfry/app/forge"
	"belfry/app/model"
)

type checkFields struct {
	CheckRun    checkRun    `json:"check_run"`
	CheckSuite  checkSuite  `json:"check_suite"`
	WorkflowRun workflowRun `json:"workflow_run"`

	// A status has its fields at the top.
	status
	SHA      string   `json:"sha"`
	Commit   commit   `json:"commit"`
	Branches []branch `json:"branches"`
}

type branch struct {
	Name   string `json:"name"`
	Commit commit `json:"commit"`
}

// checked lists a result after the push that its payload proves, if any.
func (h hook) checked(push []forge.Change, result forge.Change) []forge.Change {
	result.Actor = h.Sender.person()
	return append(push, result)
}

func (h hook) checkRunChanges() []forge.Change {
	h.CheckRun.Suite.App = cmp.Or(h.CheckRun.Suite.App, h.CheckRun.App)
	suite := h.CheckRun.Suite
	if h.Action != "created" && h.Action != "completed" || suite.isForQueue() {
		return nil
	}
	return h.checked(h.pushOfSuite(suite), h.CheckRun.result(h.Repository.repo()))
}

// GitHub makes a suite for every app that could check a commit. That of an app
// which does not stays queued, until GitHub gives up on it and calls it stale.
func (h hook) checkSuiteChanges() []forge.Change {
	suite := h.CheckSuite
	if h.Action != "completed" || !suite.state().Ended() || suite.Conclusion == "stale" || suite.isForQueue() {
		return nil
	}
	return h.checked(h.pushOfSuite(suite), suite.result(h.Repository.repo()))
}

func (h hook) workflowRunChanges() []forge.Change {
	run := h.WorkflowRun
	if run.isForQueue() {
		return nil
	}
	result := run.result(h.Repository.repo())
	result.NeedsCatchUp = run.Status == string(model.CheckWaiting) // for who may approve its deployment
	return h.checked(h.pushOfRun(run), result)
}

func (h hook) statusChanges() []forge.Change {
	return h.checked(h.pushOfStatus(), h.result(h.Repository.repo(), h.SHA))
}
