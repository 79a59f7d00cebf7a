package gitea

import (
	"cmp"
	"path"
	"strconv"

	"belfry/app/forge"
	"belfry/app/model"
)

// notification is an entry of a person's inbox. News moves its date, and so does every way of reading it.
type notification struct {
	ID int64 `json:"id"`
	// Repo is nil once the person may no longer read it. Forgejo and older Giteas still give it then.
	Repo    *repository `json:"repository"`
	Subject subject     `json:"subject"`
	// IsUnread is false if it is pinned, even after news. Gitea's badge does not count it either.
	IsUnread  bool       `json:"unread"`
	IsPinned  bool       `json:"pinned"`
	UpdatedAt forge.Time `json:"updated_at"`
}

type subject struct {
	Type    string `json:"type"`
	Title   string `json:"title"`
	HTMLURL string `json:"html_url"`
	State   string `json:"state"`
	// LatestComment is the address of the last plain comment. Reviews do not count.
	LatestComment string `json:"latest_comment_url"`
}

func (s subject) isAsIn(earlier subject) bool {
	return s.State == earlier.State && s.LatestComment == earlier.LatestComment
}

var (
	subjectKinds  = map[string]model.ThreadKind{"Issue": model.Issue, "Pull": model.Pull}
	subjectStates = map[string]model.State{"open": model.Open, "closed": model.Closed, "merged": model.Merged}
	// otherRefs names the subjects whose type does not say what they are.
	otherRefs = map[string]string{"Repository": "Repository transfer", "": "Notification"}
)

func (n notification) id() string { return strconv.FormatInt(n.ID, 10) }

// notification needs a Repo.
func (n notification) notification() forge.Notification {
	listed := forge.Notification{ID: n.id(), Repo: n.Repo.repo(), Thread: n.thread(), IsUnread: n.IsUnread, IsPinned: n.IsPinned, UpdatedAt: n.UpdatedAt.Time}
	if n.Subject.Type == "Release" { // Forgejo's
		listed.AlsoToldAs = []model.EventKind{model.ReleasePublished}
	}
	return listed
}

// thread is a model.Other for all but issues and pull requests, which alone have a history.
func (n notification) thread() forge.Thread {
	s := n.Subject
	thread := forge.Thread{Title: cmp.Or(s.Title, n.Repo.FullName), URL: cmp.Or(s.HTMLURL, n.Repo.HTMLURL), State: subjectStates[s.State]}
	last := path.Base(s.HTMLURL)
	if number, err := strconv.ParseInt(last, 10, 64); err == nil && subjectKinds[s.Type] != 0 {
		thread.Kind, thread.Number, thread.Ref = subjectKinds[s.Type], number, "#"+last
	} else {
		thread.Kind, thread.Number, thread.Ref = model.Other, n.ID, cmp.Or(otherRefs[s.Type], s.Type)
	}
	return thread
}
