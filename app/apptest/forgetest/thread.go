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

	repo           *Repo
	isPull         bool
	isConfidential bool
	title          string
	state          model.State
	assignees      []string
	reviewers      []string
	editedAt       time.Time
	events         []event // the first is its opening
}

type eventKind int

const (
	opened eventKind = iota
	asked
	withdrew
	assigned
	commented
	reviewed
	closed
)

type event struct {
	id      int64
	kind    eventKind
	at      time.Time
	actor   string
	person  string
	team    *team
	body    string
	verdict model.Verdict
	line    string // a review's comment on a line
}

// lineID keeps the ids of line comments apart from those of reviews.
func (e event) lineID() int64 { return e.id + 1_000_000 }

func (r *Repo) open(thread *Thread, author, body string) *Thread {
	return thread.record(event{kind: opened, actor: author, body: body}, func() {
		r.threads = append(r.threads, thread)
		thread.Number, thread.state = int64(len(r.threads)), model.Open
	})
}

// OpenPull opens a pull request.
func (r *Repo) OpenPull(author, title, body string) *Thread {
	return r.open(&Thread{repo: r, isPull: true, title: title}, author, body)
}

// OpenIssue opens an issue.
func (r *Repo) OpenIssue(author, title, body string) *Thread {
	return r.open(&Thread{repo: r, title: title}, author, body)
}

// OpenConfidentialIssue opens one of GitLab's confidential issues.
func (r *Repo) OpenConfidentialIssue(author, title string) *Thread {
	return r.open(&Thread{repo: r, title: title, isConfidential: true}, author, "")
}

func (t *Thread) record(e event, alter func()) *Thread {
	f := t.repo.org.f
	f.act(t.repo.org, func() []webhook {
		e.id, e.at = f.nextID(), f.now().UTC().Truncate(time.Second)
		t.events = append(t.events, e)
		alter()
		return f.dialect.webhooks(t, e)
	})
	return t
}

// Ask requests a review.
func (t *Thread) Ask(actor, reviewer string) *Thread {
	return t.record(event{kind: asked, actor: actor, person: reviewer}, func() { t.reviewers = append(without(t.reviewers, reviewer), reviewer) })
}

// AskTeam requests a team's review, which GitLab cannot.
func (t *Thread) AskTeam(actor, name string) *Thread {
	return t.record(event{kind: asked, actor: actor, team: t.repo.org.team(name)}, func() {})
}

// Withdraw takes a request back.
func (t *Thread) Withdraw(actor, reviewer string) *Thread {
	return t.record(event{kind: withdrew, actor: actor, person: reviewer}, func() { t.reviewers = without(t.reviewers, reviewer) })
}

// Assign adds an assignee.
func (t *Thread) Assign(actor, assignee string) *Thread {
	return t.record(event{kind: assigned, actor: actor, person: assignee}, func() { t.assignees = append(t.assignees, assignee) })
}

// Comment comments.
func (t *Thread) Comment(actor, body string) *Thread {
	return t.record(event{kind: commented, actor: actor, body: body}, func() {})
}

// Reword gives the description and every comment this text, without a word.
func (t *Thread) Reword(body string) {
	f := t.repo.org.f
	defer f.lock()()
	for i := range t.events {
		t.events[i].body = body
	}
	t.editedAt = f.now().UTC().Truncate(time.Second)
}

// Approve submits an approval.
func (t *Thread) Approve(actor string) *Thread {
	return t.record(event{kind: reviewed, actor: actor, verdict: model.Approved}, func() {})
}

// ReviewLine submits a review that is one comment on a line, on GitHub or Gitea.
func (t *Thread) ReviewLine(actor, line string) *Thread {
	return t.record(event{kind: reviewed, actor: actor, verdict: model.Commented, line: line}, func() {})
}

// Close closes the thread without merging it.
func (t *Thread) Close(actor string) *Thread {
	return t.record(event{kind: closed, actor: actor}, func() { t.state = model.Closed })
}

// Merge merges the pull request.
func (t *Thread) Merge(actor string) *Thread {
	return t.record(event{kind: closed, actor: actor}, func() { t.state = model.Merged })
}

func (t *Thread) updatedAt() time.Time {
	return slices.MaxFunc([]time.Time{t.events[len(t.events)-1].at, t.editedAt}, time.Time.Compare)
}

func (t *Thread) eventsOf(kinds ...eventKind) []event {
	return filter(t.events, func(e event) bool { return slices.Contains(kinds, e.kind) })
}

// matching lists the threads that a request's filters let through. Without a state, GitLab lists all.
func (r *Repo) matching(req *http.Request, fits func(*Thread) bool) []*Thread {
	since, _ := time.Parse(time.RFC3339, req.FormValue("since")+req.FormValue("updated_after"))
	state := req.FormValue("state")
	isAnyState := state == "all" || state == "" && r.org.f.Kind == model.GitLab
	return filter(r.threads, func(t *Thread) bool {
		return fits(t) && !t.updatedAt().Before(since) && (isAnyState || t.state == model.Open)
	})
}

func isPull(t *Thread) bool { return t.isPull }

func (f *Forge) findThread(r *http.Request) *Thread {
	if repo := f.findRepo(r); repo != nil {
		return first(repo.threads, func(t *Thread) bool { return isID(r, "n", t.Number) })
	}
	return nil
}
