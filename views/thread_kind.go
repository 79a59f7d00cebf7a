package views

import (
	"cmp"

	"belfry/app/model"
)

// kindWords is what a kind of thread is called: in the address of its list and in forms, as one, and as a list.
type kindWords struct{ name, one, many, icon string }

var (
	// listedKinds have a list of their own in a repository, and can be watched.
	listedKinds = []model.ThreadKind{model.Pull, model.Issue, model.Release, model.Discussion, model.Build}
	wordsOfKind = map[model.ThreadKind]kindWords{
		model.Pull:       {"pulls", "pull request", "Pull requests", "git-pull-request"},
		model.Issue:      {"issues", "issue", "Issues", "issue-opened"},
		model.Release:    {"releases", "release", "Releases", "tag"},
		model.Discussion: {"discussions", "discussion", "Discussions", "comment-discussion"},
		model.Build:      {"builds", "build", "Builds", "workflow"},
		model.Commit:     {one: "commit"},
		model.Alert:      {one: "security alert"},
		model.Deployment: {one: "deployment"},
		model.Other:      {one: "notification"},
	}
)

// KindsWithForms are the kinds of thread that can be opened and edited on the pages of a local repository.
const KindsWithForms = model.ThreadKinds(model.Issue | model.Pull | model.Release)

// KindsWithComments are the kinds whose page takes comments in a local repository.
const KindsWithComments = model.ThreadKinds(model.Issue | model.Pull | model.Discussion | model.Commit)

type threadLook struct {
	icon  string
	tone  Tone
	state string // empty if it has none, or Belfry does not know it
}

// looks has each kind's look while it is open, and after that.
var looks = map[model.ThreadKind]struct{ open, ended threadLook }{
	model.Issue:      {threadLook{"issue-opened", Good, "Open"}, threadLook{"issue-closed", Merged, "Closed"}},
	model.Pull:       {threadLook{"git-pull-request", Good, "Open"}, threadLook{"git-pull-request-closed", Bad, "Closed"}},
	model.Release:    {threadLook{"tag", Muted, "Draft"}, threadLook{"tag", Accent, "Published"}},
	model.Discussion: {threadLook{"comment-discussion", Good, "Open"}, threadLook{"discussion-closed", Merged, "Closed"}},
	model.Build:      {threadLook{"x-circle-fill", Bad, "Failing"}, threadLook{"check-circle", Good, "Fixed"}},
	model.Commit:     {threadLook{"git-commit", Muted, "Commented"}, threadLook{"git-commit", Muted, "Commented"}},
	model.Alert:      {threadLook{"shield", Bad, "Open"}, threadLook{"shield-check", Muted, "Closed"}},
	model.Deployment: {threadLook{"rocket", Warn, "Waiting"}, threadLook{"rocket", Muted, "No longer waiting"}},
}

func lookOf(t model.Thread) threadLook {
	switch {
	case t.Kind == model.Other:
		return threadLook{"bell", Muted, ""}
	case t.State == model.Unknown:
		return threadLook{cmp.Or(wordsOfKind[t.Kind].icon, looks[t.Kind].open.icon), Muted, ""}
	case t.State == model.Merged:
		return threadLook{"git-merge", Merged, "Merged"}
	case t.Kind == model.Build && t.State == model.Closed && !passesAgain(t):
		return threadLook{"git-branch", Muted, "Closed"}
	case t.State != model.Open:
		return looks[t.Kind].ended
	case t.Kind == model.Pull && t.IsDraft:
		return threadLook{"git-pull-request-draft", Muted, "Draft"}
	default:
		return looks[t.Kind].open
	}
}

// passesAgain tells whether a build's branch is known to have passed. Its thread also closes when another branch becomes the default.
func passesAgain(build model.Thread) bool {
	return build.State == model.Closed && build.Ref == build.Repo.DefaultBranch
}
