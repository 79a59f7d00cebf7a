// Package github speaks to GitHub and GitHub Enterprise Server: their webhooks and their API.
package github

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"belfry/app/forge"
	"belfry/app/markdown"
	"belfry/app/model"
)

type user struct {
	ID    int64  `json:"id"`
	Login string `json:"login"`
	Type  string `json:"type"`
}

func (u user) person() forge.Person {
	return forge.Person{ID: u.ID, Login: u.Login, IsBot: u.Type == "Bot" || strings.HasSuffix(u.Login, "[bot]")}
}

type team struct {
	ID   int64  `json:"id"`
	Slug string `json:"slug"`
	Name string `json:"name"`
}

func (t team) team() forge.Team { return forge.Team{ID: t.ID, Name: cmp.Or(t.Slug, t.Name)} }

type repository struct {
	ID             int64      `json:"id"`
	Owner          user       `json:"owner"`
	FullName       string     `json:"full_name"`
	HTMLURL        string     `json:"html_url"`
	Private        bool       `json:"private"`
	Visibility     string     `json:"visibility"`
	UpdatedAt      forge.Time `json:"updated_at"`
	PushedAt       pushTime   `json:"pushed_at"`
	DefaultBranch  string     `json:"default_branch"`
	HasDiscussions bool       `json:"has_discussions"`
	IsArchived     bool       `json:"archived"`
	OpenThreads    *int64     `json:"open_issues_count"` // counts pull requests too
}

func (r repository) repo() forge.Repo {
	return forge.Repo{
		ID: r.ID, OwnerID: r.Owner.ID, FullName: r.FullName, URL: r.HTMLURL,
		IsPrivate:     r.Private || cmp.Or(r.Visibility, "public") != "public",
		DefaultBranch: r.DefaultBranch, UpdatedAt: r.UpdatedAt.Time, PushedAt: r.PushedAt.Time.Time, MemberAccess: r.memberAccess(),
	}
}

// advisoryFork matches the name of the temporary fork in which a security advisory is fixed. Only those who work on it get in.
var advisoryFork = regexp.MustCompile(`(?i)-ghsa(-[a-z0-9]{4}){3}(-\d+)?$`)

func (r repository) memberAccess() forge.MemberAccess {
	switch {
	case advisoryFork.MatchString(r.FullName):
		return forge.NoBaseAccess
	case r.Visibility == "internal":
		return forge.OpenToMembers
	default:
		return forge.BaseAccess
	}
}

type label struct {
	Name string `json:"name"`
}

func (l label) name() string { return l.Name }

type issue struct {
	Number        int64      `json:"number"`
	Title         string     `json:"title"`
	Body          string     `json:"body"`
	State         string     `json:"state"`
	Draft         bool       `json:"draft"`
	HTMLURL       string     `json:"html_url"`
	User          user       `json:"user"`
	Assignees     []user     `json:"assignees"`
	Labels        []label    `json:"labels"`
	RepositoryURL string     `json:"repository_url"`
	CreatedAt     forge.Time `json:"created_at"`
	UpdatedAt     forge.Time `json:"updated_at"`
	PullRequest   *struct {
		MergedAt forge.Time `json:"merged_at"`
	} `json:"pull_request"`
}

// repoName is the full name of the issue's repository, or empty if the issue does not say.
func (i issue) repoName() string {
	_, name, _ := strings.Cut(i.RepositoryURL, "/repos/")
	return name
}

func (i issue) thread() forge.Thread {
	thread := forge.Thread{
		Kind: model.Issue, Number: i.Number, Ref: "#" + strconv.FormatInt(i.Number, 10),
		Title: i.Title, State: model.Open, URL: i.HTMLURL, Author: i.User.person(),
		Assignees: forge.Map(i.Assignees, user.person), Labels: forge.Map(i.Labels, label.name),
		Body: i.Body, Mentions: markdown.Mentions(i.Body),
		CreatedAt: i.CreatedAt.Time, UpdatedAt: cmp.Or(i.UpdatedAt.Time, i.CreatedAt.Time),
	}
	if i.State == "closed" {
		thread.State = model.Closed
	}
	if i.PullRequest != nil {
		thread.Kind, thread.IsDraft = model.Pull, i.Draft
		if i.PullRequest.MergedAt.Time != 0 {
			thread.State = model.Merged
		}
	}
	return thread
}

type pull struct {
	issue
	Merged             bool       `json:"merged"` // absent from a review's pull request, and from lists
	MergedAt           forge.Time `json:"merged_at"`
	RequestedReviewers []user     `json:"requested_reviewers"`
	Head               pullEnd    `json:"head"`
	Base               pullEnd    `json:"base"`
	MergedBy           user       `json:"merged_by"`
	MergeSHA           string     `json:"merge_commit_sha"` // that of a trial merge, until it is merged
	Files              int64      `json:"changed_files"`
	Additions          int64      `json:"additions"`
	Deletions          int64      `json:"deletions"`
}

type pullEnd struct {
	Ref  string     `json:"ref"`
	SHA  string     `json:"sha"`
	Repo identified `json:"repo"`
}

// identified is an object of which only the id matters.
type identified struct {
	ID int64 `json:"id"`
}

func (p pull) thread() forge.Thread {
	thread := p.issue.thread()
	thread.Kind, thread.IsDraft, thread.HeadSHA = model.Pull, p.Draft, p.Head.SHA
	thread.Reviewers = forge.Map(p.RequestedReviewers, user.person)
	thread.BaseBranch, thread.HeadBranch = p.Base.Ref, p.Head.Ref
	thread.Size = model.Size{Files: p.Files, Additions: p.Additions, Deletions: p.Deletions}
	if p.Merged || p.MergedAt.Time != 0 {
		thread.State, thread.MergeSHA, thread.Merger = model.Merged, p.MergeSHA, p.MergedBy.person()
	}
	return thread
}

type comment struct {
	forge.WireComment
	User     user   `json:"user"`
	CommitID string `json:"commit_id"`
	ReviewID int64  `json:"pull_request_review_id"` // of a comment on a line
}

type review struct {
	comment
	State       string     `json:"state"`
	SubmittedAt forge.Time `json:"submitted_at"`
}

// Note also has the head that was reviewed.
func (r review) Note() forge.Note {
	note := r.comment.Note()
	note.SHA = r.CommitID
	return note
}

// verdictOf is none for a review that is pending or dismissed. The API writes
// states in capitals, and webhooks do not.
func verdictOf(state string) model.Verdict {
	switch verdict := model.Verdict(strings.ToLower(state)); verdict {
	case model.Approved, model.ChangesRequested, model.Commented:
		return verdict
	default:
		return ""
	}
}

type release struct {
	forge.WireRelease
	Author user `json:"author"`
}

func (r release) thread() forge.Thread { return r.ThreadBy(r.Author.person()) }
