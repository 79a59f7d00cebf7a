package forge

import (
	"strings"

	"belfry/app/model"
)

// These are the things that a change describes.

// Person is an account on a forge. GitLab sometimes gives only the id, and its
// old versions only the login.
type Person struct {
	ID    int64  `json:"id,omitzero"`
	Login string `json:"login,omitzero"`
	IsBot bool   `json:"bot,omitzero"`
}

// Is tells whether another description is of this account: by the id or, if this one has none, by the login.
func (p Person) Is(other Person) bool {
	return p.ID != 0 && p.ID == other.ID || p.ID == 0 && strings.EqualFold(p.Login, other.Login)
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
	MembersOnly   *model.ThreadKinds `json:"members_only,omitzero"`
	DefaultBranch string             `json:"default_branch,omitzero"` // empty where the forge did not say
	UpdatedAt     model.Time         `json:"updated_at,omitzero"`
	// PushedAt is the last push to any branch, where the forge says.
	PushedAt     model.Time   `json:"pushed_at,omitzero"`
	MemberAccess MemberAccess `json:"member_access,omitzero"`
	// IsQuiet is set if the API says that it is archived, or has no open issue or pull request.
	IsQuiet bool `json:"-"`
}

// Thread is a thread of any kind but model.Build, as it stood at UpdatedAt.
type Thread struct {
	Kind           model.ThreadKind `json:"kind"`
	Number         int64            `json:"number"` // an id where the forge has no number; see also model.CommitNumber
	Ref            string           `json:"ref"`    // #12, !12, a release's tag, a short commit hash, "Dependabot alert 7", a deployment's environment
	Title          string           `json:"title"`
	State          model.State      `json:"state"`
	IsDraft        bool             `json:"draft,omitzero"`
	IsConfidential bool             `json:"confidential,omitzero"`
	HeadSHA        string           `json:"head_sha,omitzero"` // of a pull request or a commit; empty where the forge did not say
	URL            string           `json:"url,omitzero"`
	Author         Person           `json:"author,omitzero"`
	// Assignees is nil where the forge did not say, and empty if there are none.
	Assignees []Person `json:"assignees,omitzero"`
	// Reviewers are subscribed when Belfry first sees the thread. Being listed is not a review
	// request: Gitea also lists everyone who has reviewed, whether they were asked or not.
	Reviewers []Person       `json:"reviewers,omitzero"`
	Mentions  model.Mentions `json:"mentions,omitzero"` // in its description
	// Body is its whole description, which is never stored.
	Body string `json:"-"`
	// Passages are cut from Body by CutExcerpts. They are nil if that has not been done, or the description is not known.
	Passages model.Passages `json:"passages,omitzero"`
	// Labels is nil where the forge did not say, and empty if there are none.
	Labels []string `json:"labels,omitzero"`
	// These are a pull request's, and are zero where the forge did not say.
	BaseBranch string     `json:"base_branch,omitzero"`
	HeadBranch string     `json:"head_branch,omitzero"`
	Size       model.Size `json:"size,omitzero"`
	MergeSHA   string     `json:"merge_sha,omitzero"` // only once it is merged: the commit that this put at the head of the base branch
	Merger     Person     `json:"merger,omitzero"`
	CreatedAt  model.Time `json:"created_at,omitzero"`
	UpdatedAt  model.Time `json:"updated_at,omitzero"`
}

// Undated is the UpdatedAt of a thread of which only a notification's few words are known. Any other description is newer.
const Undated model.Time = 1

// Note is a comment or a review.
type Note struct {
	// ID is the forge's. A review without one is identified by its reviewer, verdict and time.
	ID         int64          `json:"id,omitzero"`
	URL        string         `json:"url,omitzero"`
	Mentions   model.Mentions `json:"mentions,omitzero"`
	IsInternal bool           `json:"internal,omitzero"`
	// SHA is the head that a review was given on. Empty means the Thread's.
	SHA string `json:"sha,omitzero"`
	// ReviewID is the ID of the review that a comment on a line of code is part of.
	ReviewID int64 `json:"review_id,omitzero"`
	// Body is its whole text, which is never stored.
	Body string `json:"-"`
	// Place is set on a comment on a line of code that was read from the API. It is not stored either.
	Place model.LinePlace `json:"-"`
	// Passages are cut from Body by CutExcerpts. They are nil if that has not been done.
	Passages model.Passages `json:"passages,omitzero"`
	// Writing is set where the change's own actor, date and action are not those of the note, as in an edit.
	Writing Writing `json:"writing,omitzero"`
}

// Writing is who wrote a note, and when.
type Writing struct {
	Author   Person     `json:"author,omitzero"`
	At       model.Time `json:"at,omitzero"`
	IsReview bool       `json:"review,omitzero"`
}

// Origin is where an issue was before it moved.
type Origin struct {
	RepoID int64 `json:"repo_id"`
	Number int64 `json:"number"`
}

// Check is the result of a check on one commit. If its change has no date, a check that has
// ended counts as having done so on arrival, and one that has not replaces no dated result.
type Check struct {
	Name  string           `json:"name"`
	SHA   string           `json:"sha"`
	State model.CheckState `json:"state"`
	URL   string           `json:"url,omitzero"`
	// Pull is the number of the pull request that it ran for, where SHA may be
	// a trial merge and not that pull request's head.
	Pull int64 `json:"pull,omitzero"`
	// CreatedAt is when its run was created, which tells the head that a trial merge was made from.
	CreatedAt model.Time `json:"created_at,omitzero"`
	// Suite, Workflow, Branch and IsSummary are as in model.CheckResult. It is enough
	// if one result of a suite names its workflow and branch. A later run has a higher Suite.
	Suite     int64  `json:"suite,omitzero"`
	Workflow  string `json:"workflow,omitzero"`
	Branch    string `json:"branch,omitzero"`
	IsSummary bool   `json:"summary,omitzero"`
	// Sequence orders the results of one check within one second, where the forge numbers them.
	Sequence int64 `json:"sequence,omitzero"`
}

// NoBranch is the Branch of a run that says nothing of any branch, such as that of a tag or a comment. Git allows no such name.
const NoBranch = "no branch"

// Push is a branch moving to a commit. Its change's actor pushed it, and its date is that of
// the push, or else of the commit. Several payloads may tell of one push, each with what it knows.
type Push struct {
	Branch string `json:"branch,omitzero"` // without refs/heads/
	SHA    string `json:"sha,omitzero"`
	Before string `json:"before,omitzero"` // the head before it; empty if there was none, or the forge did not say
	Title  string `json:"title,omitzero"`  // the first line of the commit's message
	URL    string `json:"url,omitzero"`    // the commit's page
}
