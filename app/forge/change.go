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
	Seen            Action = "seen"   // announces nothing, and only updates the thread: a new head, a label
	Opened          Action = "opened" // also a draft marked ready, and a release published
	Edited          Action = "edited" // PriorMentions
	Closed          Action = "closed" // merged, if Thread.State says so
	Reopened        Action = "reopened"
	Assigned        Action = "assigned"         // People; none means someone among Thread.Assignees
	ReviewRequested Action = "review_requested" // People, Teams
	ReviewWithdrawn Action = "review_withdrawn" // People, Teams
	Reviewed        Action = "reviewed"         // Verdict, Note
	Commented       Action = "commented"        // Note
	CommentEdited   Action = "comment_edited"   // Note, PriorMentions
	LineCommented   Action = "line_commented"   // Note, PriorMentions; part of a review, so only its mentions are announced
	Checked         Action = "checked"          // Check, and no Thread
	ThreadDeleted   Action = "thread_deleted"
	RepoSeen        Action = "repo_seen"    // no Thread
	RepoDeleted     Action = "repo_deleted" // no Thread
)

// Change is one thing that happened on a forge. It may be stored until a sync
// has run, so it holds the names that a text mentions and never the text.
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
	// ViaTeams is set when People were asked for a review as members of one of these teams,
	// and the forge does not say which. Nor does that forge say when a team's request ends, so
	// AsksNoTeam is set on any change whose pull request has no team among its reviewers.
	ViaTeams   []Team `json:"via_teams,omitzero"`
	AsksNoTeam bool   `json:"asks_no_team,omitzero"`
	// PriorMentions were in the text before an edit, where the forge says.
	PriorMentions model.Mentions `json:"prior_mentions,omitzero"`
}

// When is the time of the change by the forge's clock, or zero if it gave none.
func (c Change) When() model.Time { return cmp.Or(c.At, c.Thread.UpdatedAt) }

// HasThread tells whether the change is about one thread.
func (c Change) HasThread() bool {
	return c.Action != Checked && c.Action != RepoSeen && c.Action != RepoDeleted
}

// Validate refuses a change that lacks the ids and names under which it is stored.
func (c Change) Validate() error {
	owner, name, _ := strings.Cut(c.Repo.FullName, "/")
	switch {
	case c.Repo.ID <= 0:
		return model.Invalid("repository", "has no id")
	case c.Action != RepoDeleted && (owner == "" || name == ""):
		return model.Invalid("repository", "has no full name of the form owner/name")
	case c.HasThread() && c.Thread.Number <= 0:
		return model.Invalid(c.Thread.Kind.String(), "is missing or has no number")
	case c.Action == Checked && c.Check.SHA == "":
		return model.Invalid("sha", "is missing")
	}
	return nil
}

// Person is an account on a forge. GitLab sometimes gives only the id, and its
// old versions only the login.
type Person struct {
	ID    int64  `json:"id,omitzero"`
	Login string `json:"login,omitzero"`
	IsBot bool   `json:"bot,omitzero"`
}

// Team is a team of the repository's owner.
type Team struct {
	ID   int64  `json:"id"`
	Name string `json:"name"` // as it is mentioned: GitHub's slug
}

// Repo is a repository as the forge described it.
type Repo struct {
	ID int64 `json:"id"`
	// OwnerID is the id of FullName's first segment. GitLab's webhooks have none.
	OwnerID   int64  `json:"owner_id,omitzero"`
	FullName  string `json:"full_name"` // acme/api, or acme/tools/cli
	URL       string `json:"url,omitzero"`
	IsPrivate bool   `json:"private,omitzero"` // also if only its owner is
	// MembersOnly is the kinds of thread that only members can read in a public repository.
	// Nil means that the forge did not say, and the stored value is kept.
	MembersOnly *model.ThreadKinds `json:"members_only,omitzero"`
	UpdatedAt   model.Time         `json:"updated_at,omitzero"`
}

// Thread is an issue, a pull request or a release as it stood at UpdatedAt.
type Thread struct {
	Kind           model.ThreadKind `json:"kind"`
	Number         int64            `json:"number"` // a release's id
	Ref            string           `json:"ref"`    // #12, !12, or a release's tag
	Title          string           `json:"title"`
	State          model.State      `json:"state"`
	IsDraft        bool             `json:"draft,omitzero"`
	IsConfidential bool             `json:"confidential,omitzero"`
	HeadSHA        string           `json:"head_sha,omitzero"` // empty where the forge did not say
	URL            string           `json:"url,omitzero"`
	Author         Person           `json:"author,omitzero"`
	// Assignees is nil where the forge did not say, and empty if there are none.
	Assignees []Person `json:"assignees,omitzero"`
	// Reviewers are subscribed when Belfry first sees the thread. Being listed is not a review
	// request: Gitea also lists everyone who has reviewed, whether they were asked or not.
	Reviewers []Person       `json:"reviewers,omitzero"`
	Mentions  model.Mentions `json:"mentions,omitzero"` // in its description
	CreatedAt model.Time     `json:"created_at,omitzero"`
	UpdatedAt model.Time     `json:"updated_at,omitzero"`
}

// Note is a comment or a review, without its text.
type Note struct {
	// ID is the forge's. A review without one is identified by its reviewer, verdict and time.
	ID         int64          `json:"id,omitzero"`
	URL        string         `json:"url,omitzero"`
	Mentions   model.Mentions `json:"mentions,omitzero"`
	IsInternal bool           `json:"internal,omitzero"`
}

// Check is the result of a check on one commit.
type Check struct {
	Name  string           `json:"name"`
	SHA   string           `json:"sha"`
	State model.CheckState `json:"state"`
	URL   string           `json:"url,omitzero"`
	// Pull is the number of the pull request that it ran for, where SHA may be
	// a trial merge and not that pull request's head.
	Pull int64 `json:"pull,omitzero"`
	// Suite groups the checks of one run. IsSummary marks the result of the
	// whole suite, which repeats what its checks say.
	Suite     int64 `json:"suite,omitzero"`
	IsSummary bool  `json:"summary,omitzero"`
}
