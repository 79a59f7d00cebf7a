// Package gitea speaks to Gitea and Forgejo: their webhooks and their API.
package gitea

import (
	"cmp"
	"strconv"
	"strings"

	"belfry/app/forge"
	"belfry/app/markdown"
	"belfry/app/model"
)

// actionsUserID is the account under which Gitea Actions comments and sets statuses.
const actionsUserID = -2

type user struct {
	ID         int64  `json:"id"`
	Login      string `json:"login"`
	Visibility string `json:"visibility"`
	IsBarred   bool   `json:"prohibit_login"` // shown only to a site administrator
	// IsRestricted is set on an account that reads only what it is given by name or through a team.
	IsRestricted bool `json:"restricted"`
}

func (u user) person() forge.Person {
	return forge.Person{ID: u.ID, Login: u.Login, IsBot: u.ID == actionsUserID}
}

type team struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

func (t team) team() forge.Team { return forge.Team(t) }

type repository struct {
	ID            int64      `json:"id"`
	Owner         user       `json:"owner"`
	FullName      string     `json:"full_name"`
	HTMLURL       string     `json:"html_url"`
	Private       bool       `json:"private"`
	Internal      bool       `json:"internal"`
	DefaultBranch string     `json:"default_branch"`
	UpdatedAt     forge.Time `json:"updated_at"`
}

func (r repository) repo() forge.Repo {
	repo := forge.Repo{
		ID: r.ID, OwnerID: r.Owner.ID, FullName: r.FullName, URL: r.HTMLURL,
		IsPrivate:     r.Private || r.Internal || cmp.Or(r.Owner.Visibility, "public") != "public",
		DefaultBranch: r.DefaultBranch, UpdatedAt: r.UpdatedAt.Time,
	}
	if repo.IsPrivate && !r.Private { // Only its owner is private or limited.
		repo.MemberAccess = forge.OpenToMembers
	}
	return repo
}

type label struct {
	Name string `json:"name"`
}

type issue struct {
	Number      int64      `json:"number"`
	Title       string     `json:"title"`
	Body        string     `json:"body"`
	State       string     `json:"state"`
	HTMLURL     string     `json:"html_url"`
	User        user       `json:"user"`
	Assignees   []user     `json:"assignees"`
	Labels      []label    `json:"labels"`
	CreatedAt   forge.Time `json:"created_at"`
	UpdatedAt   forge.Time `json:"updated_at"`
	PullRequest *struct {
		Merged bool `json:"merged"`
		Draft  bool `json:"draft"`
	} `json:"pull_request"`
}

func (i issue) thread() forge.Thread {
	thread := forge.Thread{
		Kind: model.Issue, Number: i.Number, Ref: "#" + strconv.FormatInt(i.Number, 10),
		Title: i.Title, State: model.Open, URL: i.HTMLURL, Author: i.User.person(),
		// Gitea writes an empty list as null.
		Assignees: append([]forge.Person{}, forge.Map(i.Assignees, user.person)...),
		Body:      i.Body, Mentions: markdown.Mentions(i.Body),
		Labels:    forge.Map(i.Labels, func(l label) string { return l.Name }),
		CreatedAt: i.CreatedAt.Time,
		// While a thread is being created, Gitea gives 1970 as the time of its last update.
		UpdatedAt: cmp.Or(i.UpdatedAt.Time, i.CreatedAt.Time),
	}
	if i.State == "closed" {
		thread.State = model.Closed
	}
	if i.PullRequest != nil {
		thread.Kind, thread.IsDraft = model.Pull, i.PullRequest.Draft
		if i.PullRequest.Merged {
			thread.State = model.Merged
		}
	}
	return thread
}

type pull struct {
	issue
	Draft              bool    `json:"draft"`
	Merged             bool    `json:"merged"`
	RequestedReviewers []user  `json:"requested_reviewers"`
	RequestedTeams     []team  `json:"requested_reviewers_teams"`
	Head               pullEnd `json:"head"`
	Base               pullEnd `json:"base"`
	Additions          int64   `json:"additions"`
	Deletions          int64   `json:"deletions"`
	ChangedFiles       int64   `json:"changed_files"`
	MergeSHA           string  `json:"merge_commit_sha"`
	MergedBy           user    `json:"merged_by"`
}

// pullEnd is the head or the base of a pull request.
type pullEnd struct {
	SHA   string `json:"sha"`
	Ref   string `json:"ref"`
	Label string `json:"label"`
}

// branch is its name. Once a head's branch is deleted, only the label still has that.
func (e pullEnd) branch() string {
	if strings.HasPrefix(e.Ref, "refs/pull/") {
		return e.Label
	}
	return e.Ref
}

func (p pull) thread() forge.Thread {
	thread := p.issue.thread()
	thread.Kind, thread.IsDraft, thread.HeadSHA = model.Pull, p.Draft, p.Head.SHA
	thread.Reviewers = forge.Map(p.RequestedReviewers, user.person)
	thread.BaseBranch, thread.HeadBranch = p.Base.branch(), p.Head.branch()
	thread.Size = model.Size{Additions: p.Additions, Deletions: p.Deletions, Files: p.ChangedFiles}
	if p.Merged {
		thread.State, thread.MergeSHA, thread.Merger = model.Merged, p.MergeSHA, p.MergedBy.person()
	}
	return thread
}

type comment struct {
	forge.WireComment
	User user `json:"user"`
}

type release struct {
	forge.WireRelease
	Author user `json:"author"`
}

func (r release) thread() forge.Thread { return r.ThreadBy(r.Author.person()) }
