package model

import (
	"slices"
	"strconv"
	"strings"
)

// State is where a thread stands.
type State string

// A release is Open while it is a draft, and then Published. A thread is Unknown
// if Belfry has only its title, from a person's notifications on a forge.
const (
	Open      State = "open"
	Closed    State = "closed"
	Merged    State = "merged"
	Published State = "published"
	Unknown   State = "unknown"
)

// Thread is what one line of an inbox is about: an issue, a pull request, or another ThreadKind.
type Thread struct {
	ID             ThreadID
	Repo           Repo
	Kind           ThreadKind
	Number         int64  // where a forge has no number for people to use: its id, or a local count
	Ref            string // how people write it: #12, !12, a release's tag, a branch, a short commit hash
	Title          string
	State          State
	IsDraft        bool
	IsConfidential bool
	IsPersonal     bool   // only people's own tokens have brought it, and only they may read it
	HeadSHA        string // of a pull request; for a build, the first commit that failed
	AuthorID       PersonID
	ForgeURL       string
	Labels         Labels
	BaseBranch     string
	HeadBranch     string
	Size           Size
	MergeSHA       string   // the commit that merging put on the base branch
	MergerID       PersonID // who merged it
	CreatedAt      Time
	UpdatedAt      Time
}

// Path is the thread's page in Belfry.
func (t Thread) Path() string {
	return t.Repo.Path() + "/" + t.Kind.Segment() + "/" + strconv.FormatInt(t.Number, 10)
}

// Link is where a click on the thread lands: on its forge, if it has one.
func (t Thread) Link() string {
	if t.ForgeURL != "" {
		return t.ForgeURL
	}
	return t.Path()
}

// Verdict is the outcome of a review.
type Verdict string

// The verdicts.
const (
	Approved         Verdict = "approved"
	ChangesRequested Verdict = "changes_requested"
	Commented        Verdict = "commented"
)

// Labels is the names of a thread's labels. They are kept as one text, a name
// to a line, so that two threads can be compared.
type Labels string

// LabelsOf sorts names, which must each be one line, and drops empty and repeated ones.
func LabelsOf(names []string) Labels {
	return Labels(strings.TrimPrefix(strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), "\n"), "\n"))
}

// Names lists the labels. It is never nil.
func (l Labels) Names() []string {
	return append([]string{}, strings.FieldsFunc(string(l), func(r rune) bool { return r == '\n' })...)
}

// Size is how much a pull request changes. Each number is zero where the forge did not say.
type Size struct {
	Files     int64 `json:"files,omitzero"`
	Additions int64 `json:"additions,omitzero"`
	Deletions int64 `json:"deletions,omitzero"`
}

// ShortSHA is the start of a commit's hash, as forges show it.
func ShortSHA(sha string) string { return sha[:min(len(sha), 7)] }

// CommitNumber is the number of the thread about a commit: the start of its hash, as far as
// JSON's numbers hold it exactly. It is zero if sha is not a hash.
func CommitNumber(sha string) int64 {
	number, err := strconv.ParseUint(sha[:min(len(sha), 13)], 16, 64)
	if err != nil {
		return 0
	}
	return max(int64(number), 1)
}

// RequestState is where a review request stands.
type RequestState string

// The states of a review request.
const (
	RequestOpen      RequestState = "open"
	RequestAnswered  RequestState = "answered"
	RequestWithdrawn RequestState = "withdrawn"
)

// Mentions are the names that a text mentions, in lower case and without the
// @: "bob" for a person, "acme/api" for a team.
type Mentions []string

// TextKind is a kind of text on a thread. The values are stored.
type TextKind string

// The kinds of text.
const (
	DescriptionText TextKind = "description"
	CommentText     TextKind = "comment"
	ReviewText      TextKind = "review"
)

// TextID tells one of a thread's texts from the others, across its edits. A description has no number.
type TextID struct {
	Kind   TextKind
	Number int64
}
