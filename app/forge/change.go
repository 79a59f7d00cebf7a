// Package forge holds what Belfry knows of every forge alike. Its subpackages
// translate one forge's webhooks and API answers into these types.
package forge

import (
	"cmp"
	"strings"

	"belfry/app/model"
)

// Action is what a change says happened, and so what to announce. It is announced only if
// the stored state shows that it is new, so applying a change twice is harmless.
type Action string

// The actions. Beside each are the fields of Change that it reads, apart from
// Repo, Thread, Actor and At.
const (
	Seen            Action = "seen"       // announces nothing, and only updates the thread: a label, a dismissed alert
	Opened          Action = "opened"     // also a release published, and an alert raised
	Readied         Action = "readied"    // a draft was marked ready
	Edited          Action = "edited"     // PriorMentions
	HeadMoved       Action = "head_moved" // Push.Before, if known. The Actor pushed Thread.HeadSHA
	Closed          Action = "closed"     // merged, if Thread.State says so
	Reopened        Action = "reopened"
	Moved           Action = "moved"            // From. Repo and Thread are the issue in its new place
	Assigned        Action = "assigned"         // People; none means someone among Thread.Assignees
	ReviewRequested Action = "review_requested" // People, Teams; on a deployment, those who may approve it
	ReviewWithdrawn Action = "review_withdrawn" // People, Teams
	Reviewed        Action = "reviewed"         // Verdict, Note
	ReviewDismissed Action = "review_dismissed" // People (the reviewer), ReviewedAt
	Enqueued        Action = "enqueued"         // it joined a merge queue or train
	Dequeued        Action = "dequeued"         // Cause; it left one without being merged
	Commented       Action = "commented"        // Note
	CommentEdited   Action = "comment_edited"   // Note, PriorMentions
	CommentDeleted  Action = "comment_deleted"  // Note.ID; also a line comment
	LineCommented   Action = "line_commented"   // Note, PriorMentions; part of a review, so only its mentions are announced
	Checked         Action = "checked"          // Check, and no Thread
	Pushed          Action = "pushed"           // Push, and no Thread
	ThreadDeleted   Action = "thread_deleted"
	RepoSeen        Action = "repo_seen"    // no Thread
	RepoDeleted     Action = "repo_deleted" // no Thread
)

// Change is one thing that happened on a forge. It may be stored until a sync
// has run, and then holds the names that a text mentions and its excerpts, never the whole text.
type Change struct {
	Action Action `json:"action"`
	Repo   Repo   `json:"repo"`
	Thread Thread `json:"thread,omitzero"`
	Actor  Person `json:"actor,omitzero"`
	// At is when it happened by the forge's clock. Zero means Thread.UpdatedAt.
	At      model.Time    `json:"at,omitzero"`
	People  []Person      `json:"people,omitzero"`
	Teams   []Team        `json:"teams,omitzero"`
	Verdict model.Verdict `json:"verdict,omitzero"`
	Note    Note          `json:"note,omitzero"`
	Check   Check         `json:"check,omitzero"`
	Push    Push          `json:"push,omitzero"`
	From    Origin        `json:"from,omitzero"`
	// ReviewedAt is when a dismissed review was given. Zero means the reviewer's last before At.
	ReviewedAt model.Time `json:"reviewed_at,omitzero"`
	// Cause is why a merge queue dropped a pull request, as a clause that can follow
	// "because": "its checks failed". It is empty if the forge did not say.
	Cause string `json:"cause,omitzero"`
	// Comments, on the Seen that ends a thread's history, holds the ids of all the comments
	// that the thread has. Any other from before ListedAt, which the sync fills in, has been deleted.
	Comments []int64    `json:"comments,omitzero"`
	ListedAt model.Time `json:"listed_at,omitzero"`
	// Notes, on that Seen, holds all the thread's comments, line comments and reviews as they read now, however old they are.
	Notes []Note `json:"notes,omitzero"`
	// HasSequel marks all but the last change of a thread's history. Each describes the thread as it
	// is now, so what follows from that description is announced only when the whole story is known.
	HasSequel bool `json:"has_sequel,omitzero"`
	// AwaitsID is set on a review that has just been sent to a forge which gives it an id only later. Its date is exact.
	AwaitsID bool `json:"-"`
	// NeedsCatchUp is set on a webhook's change when only the API has the rest of the story.
	NeedsCatchUp bool `json:"needs_catch_up,omitzero"`
	// ViaTeams is set when People were asked for a review as members of one of these teams,
	// and the forge does not say which. Nor does that forge say when a team's request ends, so
	// AsksNoTeam is set on any change whose pull request has no team among its reviewers.
	ViaTeams   []Team `json:"via_teams,omitzero"`
	AsksNoTeam bool   `json:"asks_no_team,omitzero"`
	// AddsLabels is set on an edit that says so. Other forges give a label's change as Seen.
	AddsLabels bool `json:"adds_labels,omitzero"`
	// PriorMentions were in the text before an edit, where the forge says.
	PriorMentions model.Mentions `json:"prior_mentions,omitzero"`
}

// When is the time of the change by the forge's clock, or zero if it gave none.
func (c Change) When() model.Time { return cmp.Or(c.At, c.Thread.UpdatedAt) }

// HasThread tells whether the change is about one thread.
func (c Change) HasThread() bool {
	return c.Action != Checked && c.Action != Pushed && c.Action != RepoSeen && c.Action != RepoDeleted
}

// HasOnlyRepoID tells whether the change is an alert that does not describe its repository, as GitLab's do not.
func (c Change) HasOnlyRepoID() bool {
	return c.Thread.Kind == model.Alert && c.Repo == Repo{ID: c.Repo.ID}
}

// Validate refuses a change that lacks the ids and names under which it is stored.
func (c Change) Validate() error {
	owner, name, _ := strings.Cut(c.Repo.FullName, "/")
	switch {
	case c.Repo.ID <= 0:
		return model.Invalid("repository", "has no id")
	case c.Action != RepoDeleted && !c.HasOnlyRepoID() && (owner == "" || name == ""):
		return model.Invalid("repository", "has no full name of the form owner/name")
	case c.HasThread() && c.Thread.Number <= 0:
		return model.Invalid(c.Thread.Kind.String(), "is missing or has no number")
	case c.Action == Checked && c.Check.SHA == "":
		return model.Invalid("sha", "is missing")
	case c.Action == Pushed && (c.Push.SHA == "" || c.Push.Branch == ""):
		return model.Invalid("push", "has no branch or no commit")
	}
	return nil
}
