package github

import (
	"cmp"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
)

type pushFields struct {
	Ref        string     `json:"ref"`
	Before     string     `json:"before"`
	After      string     `json:"after"`
	HeadCommit headCommit `json:"head_commit"`
}

func (h hook) pushChange() forge.Change {
	branch, isBranch := strings.CutPrefix(h.Ref, "refs/heads/")
	if !isBranch || forge.CommitOrNone(h.After) == "" || isQueueBranch(branch) {
		return h.repoChange()
	}
	push := forge.Push{Branch: branch, SHA: h.After, Before: forge.CommitOrNone(h.Before), Title: forge.CommitTitle(h.HeadCommit.Message)}
	return h.pushed(push, h.Sender, cmp.Or(h.Repository.repo().PushedAt, h.HeadCommit.Timestamp.Time))
}

func (h hook) pushed(push forge.Push, pusher user, at model.Time) forge.Change {
	if push.URL == "" && h.Repository.HTMLURL != "" {
		push.URL = h.Repository.HTMLURL + "/commit/" + push.SHA
	}
	return forge.Change{Action: forge.Pushed, Repo: h.Repository.repo(), Push: push, Actor: pusher.person(), At: at}
}

// The rest find a push in the payload of a check, for a webhook that does not send pushes.
// None says which head it replaced: a late result could then set the branch back.

func (h hook) isDefaultBranch(branch string) bool {
	return branch != "" && branch == h.Repository.DefaultBranch
}

// A run's actor is who pushed, even if someone else has started it again.
func (h hook) pushOfRun(run workflowRun) []forge.Change {
	if run.Event != "push" || run.HeadRepository.ID != h.Repository.ID || !h.isDefaultBranch(run.HeadBranch) || run.HeadSHA == "" {
		return nil
	}
	push := forge.Push{Branch: run.HeadBranch, SHA: run.HeadSHA, Title: forge.CommitTitle(run.HeadCommit.Message)}
	return []forge.Change{h.pushed(push, run.Actor, run.CreatedAt.Time)}
}

// GitHub makes an app's suite when a commit is pushed, and gives it no branch if that was in a fork.
// Actions makes a suite for every run, whatever started it, so those prove nothing.
func (h hook) pushOfSuite(suite checkSuite) []forge.Change {
	if suite.App.Slug == "" || suite.App.Slug == actionsApp || !h.isDefaultBranch(suite.HeadBranch) || suite.HeadSHA == "" || suite.After != suite.HeadSHA {
		return nil
	}
	push := forge.Push{Branch: suite.HeadBranch, SHA: suite.HeadSHA, Title: forge.CommitTitle(suite.HeadCommit.Message)}
	return []forge.Change{h.pushed(push, user{}, suite.CreatedAt.Time)}
}

// A status lists branches that contain its commit, each with its head. The date of the status
// stands in for that of the push: the commit was the head then, so any later head has a later date.
func (h hook) pushOfStatus() []forge.Change {
	for _, b := range h.Branches {
		if h.isDefaultBranch(b.Name) && b.Commit.SHA == h.SHA && h.SHA != "" {
			push := forge.Push{Branch: b.Name, SHA: h.SHA, Title: forge.CommitTitle(h.Commit.Commit.Message)}
			return []forge.Change{h.pushed(push, user{}, h.UpdatedAt.Time)}
		}
	}
	return nil
}
