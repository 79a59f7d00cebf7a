package rules

import (
	"cmp"

	"belfry/app/model"
)

// IsPublic tells whether anyone may know a thread's title and the name of its repository.
func IsPublic(thread model.Thread) bool {
	return !thread.Repo.IsPrivate && !thread.IsConfidential && thread.Repo.PublicKinds.Grants(thread.Kind)
}

// OpaquePath leads someone who has been notified of a thread to it, and gives away nothing of it.
func OpaquePath(thread model.Thread) string { return "/notifications/open/" + thread.ID.String() }

// privateRefs stand in for the refs that are names and not numbers.
var privateRefs = map[model.ThreadKind]string{
	model.Release: "a release", model.Build: "A branch", model.Alert: "A security alert", model.Deployment: "an environment",
}

// DiscreetSentence is the Sentence for a place that others can see. It leaves out the thread's title. It also leaves out the
// names of teams, checks, releases, branches and environments, since those often repeat the repository's name or the title.
func DiscreetSentence(n model.Notification) string {
	n.Event.Details = model.Details{Check: "A check", Verdict: n.Event.Details.Verdict, Reviewers: n.Event.Details.Reviewers}
	n.Event.Thread.Ref = cmp.Or(privateRefs[n.Event.Thread.Kind], n.Event.Thread.Ref)
	if n.Team == "" {
		return Lead(n)
	}
	return lead(n, "your team")
}
