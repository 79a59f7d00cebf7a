package forgetest

import (
	"net/http"
	"slices"
	"time"

	"belfry/app/model"
)

// Thread is an issue or a pull request.
type Thread struct {
	Number int64

	id             int64
	repo           *Repo
	isPull         bool
	isConfidential bool
	isLocked       bool
	title          string // without a prefix such as "Draft:"
	state          model.State
	assignees      []string
	labels         []string
	editedAt       time.Time
	events         []event // the first is its opening

	// An issue that moves is closed, and a copy of it opens in the other repository.
	movedTo, movedFrom *Thread

	// These are a pull request's. Its base is the default branch.
	reviewers []string
	isDraft   bool
	isQueued  bool
	branch    string
	head      *Commit
	merge     *Commit // nil until it is merged
	files     []model.ChangedFile
	nextFiles []model.ChangedFile // those of the commit that is being made
	drafts    []event             // the pending reviews
}

func (r *Repo) open(thread *Thread, author, body string) *Thread {
	return thread.record(event{kind: opened, actor: author, body: body}, func() {
		r.admit(thread)
		if thread.isPull {
			thread.commit(author, thread.title)
		}
	})
}

func (r *Repo) admit(thread *Thread) {
	r.threads = append(r.threads, thread)
	thread.id, thread.Number, thread.state = r.org.f.nextID(), r.nextNumber(), model.Open
}

func (r *Repo) nextNumber() int64 {
	r.lastNumber++
	return r.lastNumber
}

// OpenIssue opens an issue.
func (r *Repo) OpenIssue(author, title, body string) *Thread {
	return r.open(&Thread{repo: r, title: title}, author, body)
}

// OpenConfidentialIssue opens one of GitLab's confidential issues.
func (r *Repo) OpenConfidentialIssue(author, title string) *Thread {
	return r.open(&Thread{repo: r, title: title, isConfidential: true}, author, "")
}

// Assign adds an assignee.
func (t *Thread) Assign(actor, assignee string) *Thread {
	return t.record(event{kind: assigned, actor: actor, person: assignee}, func() { t.assignees = append(t.assignees, assignee) })
}

// Unassign removes an assignee.
func (t *Thread) Unassign(actor, assignee string) *Thread {
	return t.record(event{kind: unassigned, actor: actor, person: assignee}, func() { t.assignees = without(t.assignees, assignee) })
}

// Label adds a label.
func (t *Thread) Label(actor, label string) *Thread {
	return t.record(event{kind: labeled, actor: actor, label: label}, func() { t.labels = append(t.labels, label) })
}

// Unlabel removes a label.
func (t *Thread) Unlabel(actor, label string) *Thread {
	return t.record(event{kind: unlabeled, actor: actor, label: label}, func() { t.labels = without(t.labels, label) })
}

// Comment comments.
func (t *Thread) Comment(actor, body string) *Thread {
	return t.record(event{kind: commented, actor: actor, body: body}, func() {})
}

// DeleteComment has someone delete their latest comment.
func (t *Thread) DeleteComment(author string) *Thread {
	comment := t.lastBy(commented, author)
	return t.record(event{kind: commentDeleted, actor: author, subject: comment}, func() {
		t.events = filter(t.events, func(e event) bool { return e.id != comment.id })
	})
}

// Reword gives the description and every comment this text, without a word.
func (t *Thread) Reword(body string) {
	f := t.repo.org.f
	defer f.lock()()
	for i := range t.events {
		t.events[i].body = body
	}
	t.editedAt = f.second()
}

// Close closes the thread without merging it.
func (t *Thread) Close(actor string) *Thread {
	return t.record(event{kind: closed, actor: actor}, func() { t.state = model.Closed })
}

// Reopen opens a closed thread again.
func (t *Thread) Reopen(actor string) *Thread {
	return t.record(event{kind: reopened, actor: actor}, func() { t.state = model.Open })
}

// Delete removes the thread. Its number is not used again.
func (t *Thread) Delete(actor string) {
	t.record(event{kind: threadDeleted, actor: actor}, func() {
		t.repo.threads = filter(t.repo.threads, func(other *Thread) bool { return other != t })
	})
}

// MoveTo moves an issue to another repository of its organization, and gives it as it is
// there. Its events keep their dates and get new ids.
func (t *Thread) MoveTo(actor string, to *Repo) *Thread {
	f := to.org.f
	moved := &Thread{repo: to, title: t.title, isConfidential: t.isConfidential, movedFrom: t}
	f.act(to.org, func() []webhook {
		arrival := moved.add(event{kind: movedHere, actor: actor}, func() {
			to.admit(moved)
			moved.assignees, moved.labels, moved.events = slices.Clone(t.assignees), slices.Clone(t.labels), slices.Clone(t.events)
			for i := range moved.events {
				moved.events[i].id = f.nextID()
			}
		})
		return append(t.add(event{kind: movedAway, actor: actor}, func() { t.movedTo, t.state = moved, model.Closed }), arrival...)
	})
	return moved
}

// closing is the event that ended a thread which is not open.
func (t *Thread) closing() event {
	if t.movedTo != nil {
		return t.last(movedAway)
	}
	return t.last(closed)
}

// matching lists the threads that a request's filters let through. Without a state, GitLab
// lists all. Only GitLab still lists an issue that has moved away.
func (r *Repo) matching(req *http.Request, fits func(*Thread) bool) []*Thread {
	since, _ := time.Parse(time.RFC3339, req.FormValue("since")+req.FormValue("updated_after"))
	state, isGitLab := req.FormValue("state"), r.org.f.Kind == model.GitLab
	isAnyState := state == "all" || state == "" && isGitLab
	return filter(r.threads, func(t *Thread) bool {
		return fits(t) && r.org.f.showsThread(t) && !t.updatedAt().Before(since) && (isAnyState || t.state == model.Open) && (isGitLab || t.movedTo == nil)
	})
}

// isReadableBy keeps GitLab's guests from confidential issues, and from a private project's merge requests.
func (t *Thread) isReadableBy(login string) bool {
	r := t.repo
	switch {
	case !r.isReadableBy(login):
		return false
	case r.org.f.Kind != model.GitLab || r.roleOf(login) > Guest:
		return true
	case t.isConfidential:
		return t.author() == login || slices.Contains(t.assignees, login)
	default:
		return !t.isPull || !r.isPrivate
	}
}

func isPull(t *Thread) bool { return t.isPull }

// findThread also finds an issue that has moved away.
func (f *Forge) findThread(r *http.Request) *Thread {
	if repo := f.findRepo(r); repo != nil {
		return first(repo.threads, func(t *Thread) bool { return isID(r, "n", t.Number) && f.showsThread(t) })
	}
	return nil
}

func (f *Forge) findPull(r *http.Request) *Thread {
	if t := f.findThread(r); t != nil && t.isPull {
		return t
	}
	return nil
}
