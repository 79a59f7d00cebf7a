// Package gitlab speaks to GitLab: its webhooks and its API.
package gitlab

import (
	"cmp"
	"regexp"
	"time"

	"belfry/app/forge"
	"belfry/app/model"
)

type user struct {
	ID       int64  `json:"id"`
	Username string `json:"username"`
	Bot      bool   `json:"bot"`
}

// Webhooks do not say who is a bot, but the accounts behind access tokens have such names.
var tokenAccount = regexp.MustCompile(`^(project|group)_\d+_bot`)

func (u user) person() forge.Person {
	return forge.Person{ID: u.ID, Login: u.Username, IsBot: u.Bot || tokenAccount.MatchString(u.Username)}
}

const publicLevel = 20

type project struct {
	ID                       int64      `json:"id"`
	PathWithNamespace        string     `json:"path_with_namespace"`
	WebURL                   string     `json:"web_url"`
	VisibilityLevel          int        `json:"visibility_level"` // in webhooks
	Visibility               string     `json:"visibility"`       // in the API
	IssuesAccessLevel        string     `json:"issues_access_level"`
	MergeRequestsAccessLevel string     `json:"merge_requests_access_level"`
	ReleasesAccessLevel      string     `json:"releases_access_level"`
	DefaultBranch            string     `json:"default_branch"`
	LastActivityAt           forge.Time `json:"last_activity_at"` // in the API
}

func (p project) repo() forge.Repo {
	repo := forge.Repo{
		ID: p.ID, FullName: p.PathWithNamespace, URL: p.WebURL, DefaultBranch: p.DefaultBranch,
		IsPrivate: p.VisibilityLevel != publicLevel && p.Visibility != "public",
	}
	if p.LastActivityAt.Time != 0 {
		// GitLab renews that date at most once an hour, so this is the latest that a push can have been.
		repo.PushedAt = p.LastActivityAt.Add(time.Hour)
	}
	for kind, level := range map[model.ThreadKind]string{
		model.Issue: p.IssuesAccessLevel, model.Pull: p.MergeRequestsAccessLevel, model.Release: p.ReleasesAccessLevel,
	} {
		if level != "" && repo.MembersOnly == nil {
			repo.MembersOnly = new(model.ThreadKinds)
		}
		if level != "" && level != "enabled" {
			*repo.MembersOnly |= model.ThreadKinds(kind)
		}
	}
	return repo
}

// threadState counts "locked", which lasts for the moment of merging, as open.
func threadState(state string) model.State {
	switch state {
	case "closed":
		return model.Closed
	case "merged":
		return model.Merged
	default:
		return model.Open
	}
}

// branches is what webhooks and the API both say of a merge request's code.
type branches struct {
	TargetBranch string `json:"target_branch"`
	SourceBranch string `json:"source_branch"`
	MergeSHA     string `json:"merge_commit_sha"`
	SquashSHA    string `json:"squash_commit_sha"`
}

// addTo completes a thread. A fast-forward merge makes no merge commit, and
// leaves the target branch at the squashed commit, or else at the head.
func (b branches) addTo(thread forge.Thread) forge.Thread {
	thread.BaseBranch, thread.HeadBranch = b.TargetBranch, b.SourceBranch
	if thread.State == model.Merged {
		thread.MergeSHA = cmp.Or(b.MergeSHA, b.SquashSHA, thread.HeadSHA)
	}
	return thread
}

type commit struct {
	ID          string     `json:"id"`
	Message     string     `json:"message"`
	HookURL     string     `json:"url"`
	WebURL      string     `json:"web_url"`
	Timestamp   forge.Time `json:"timestamp"`      // in webhooks
	CommittedAt forge.Time `json:"committed_date"` // in the API
}

func (c commit) title() string { return forge.CommitTitle(c.Message) }

func (c commit) url() string { return cmp.Or(c.WebURL, c.HookURL) }

// thread has no author, since GitLab gives only the name and address that are in the commit.
func (c commit) thread() forge.Thread {
	return forge.Thread{
		Kind: model.Commit, Number: model.CommitNumber(c.ID), Ref: model.ShortSHA(c.ID), Title: c.title(),
		State: model.Open, HeadSHA: c.ID, URL: c.url(),
	}
}

func (c commit) push(branch, before string) forge.Push {
	return forge.Push{Branch: branch, SHA: c.ID, Before: forge.CommitOrNone(before), Title: c.title(), URL: c.url()}
}

// wholeSecond is for the dates that must be the same in the API, which gives milliseconds, as in webhooks.
func wholeSecond(t forge.Time) model.Time { return forge.WholeSecond(t.Time) }
