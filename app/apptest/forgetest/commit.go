package forgetest

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// DefaultBranch is every repository's. It begins with one commit by the organization's owner.
const DefaultBranch = "main"

// Commit is a commit, with its checks and comments.
type Commit struct {
	SHA string

	repo     *Repo
	title    string
	push     *push   // that brought it. Its pusher is the author, and its date the commit's
	parent   *Commit // nil for the repository's first
	pull     *Thread // whose head it is or was
	merged   *Thread // whose merge commit it is
	runs     []*Run
	statuses []*status // every one ever posted, oldest first
	comments []*commitComment
}

// push moves a branch by one commit.
type push struct {
	id     int64
	at     time.Time
	pusher string
	branch string
	before string // noSHA for a new branch
	commit *Commit
}

func (*push) feature() Feature { return Pushes }

const noSHA = "0000000000000000000000000000000000000000"

// Push adds a commit to the default branch.
func (r *Repo) Push(pusher, title string) *Commit { return r.PushTo(pusher, DefaultBranch, title) }

// PushTo adds a commit to a branch. A new one starts from the default branch.
func (r *Repo) PushTo(pusher, branch, title string) (commit *Commit) {
	r.tell(func() []news {
		p := r.push(pusher, branch, title)
		commit = p.commit
		return []news{p}
	})
	return commit
}

func (r *Repo) push(pusher, branch, title string) *push {
	f := r.org.f
	p := &push{id: f.nextID(), at: f.second(), pusher: pusher, branch: branch, before: noSHA}
	parent := r.headOf(DefaultBranch)
	if head := r.headOf(branch); head != nil {
		parent, p.before = head, head.SHA
	}
	p.commit = &Commit{SHA: fmt.Sprintf("%.20x", sha256.Sum256(fmt.Append(nil, p.id))), repo: r, title: title, push: p, parent: parent}
	r.pushes = append(r.pushes, p)
	return p
}

// Head is the default branch's latest commit.
func (r *Repo) Head() *Commit {
	defer r.org.f.lock()()
	return r.headOf(DefaultBranch)
}

// headOf is nil if there is no such branch.
func (r *Repo) headOf(branch string) *Commit {
	for _, p := range slices.Backward(r.pushes) {
		if p.branch == branch {
			return p.commit
		}
	}
	return nil
}

// pushedAt is the last push to any branch.
func (r *Repo) pushedAt() time.Time { return r.pushes[len(r.pushes)-1].at }

// commits lists those of all branches, oldest first.
func (r *Repo) commits() (commits []*Commit) {
	for _, p := range r.pushes {
		commits = append(commits, p.commit)
	}
	return commits
}

// commitAt finds a commit by its hash, or as the head of a branch.
func (r *Repo) commitAt(ref string) *Commit {
	if head := r.headOf(ref); head != nil {
		return head
	}
	return first(r.commits(), func(c *Commit) bool { return c.SHA == ref })
}

// findCommit reads the path's {sha}, which may be a branch.
func (f *Forge) findCommit(r *http.Request) *Commit {
	if repo := f.findRepo(r); repo != nil {
		return repo.commitAt(r.PathValue("sha"))
	}
	return nil
}

func (c *Commit) url() string { return c.repo.url() + "/commit/" + c.SHA }

// commitComment is a comment on a commit. Its event is of the kind commented.
type commitComment struct {
	event
	commit *Commit
}

func (*commitComment) feature() Feature { return CommitComments }

// Comment comments on the commit.
func (c *Commit) Comment(actor, body string) {
	c.repo.tell(func() []news {
		comment := &commitComment{c.repo.org.f.newEvent(commented, actor, body), c}
		c.comments = append(c.comments, comment)
		return []news{comment}
	})
}

func (f *Forge) newEvent(kind eventKind, actor, body string) event {
	return event{id: f.nextID(), kind: kind, at: f.second(), actor: actor, body: body}
}
