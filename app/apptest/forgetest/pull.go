package forgetest

import (
	"fmt"
	"slices"

	"belfry/app/model"
)

// OpenPull opens a pull request with one commit, from the branch topic-N to the default branch.
func (r *Repo) OpenPull(author, title, body string) *Thread {
	return r.open(&Thread{repo: r, isPull: true, title: title}, author, body)
}

// OpenDraft is OpenPull for a draft.
func (r *Repo) OpenDraft(author, title, body string) *Thread {
	return r.open(&Thread{repo: r, isPull: true, isDraft: true, title: title}, author, body)
}

// Ready marks a draft ready for review.
func (t *Thread) Ready(actor string) *Thread {
	return t.record(event{kind: readied, actor: actor}, func() { t.isDraft = false })
}

// BackToDraft makes the pull request a draft.
func (t *Thread) BackToDraft(actor string) *Thread {
	return t.record(event{kind: drafted, actor: actor}, func() { t.isDraft = true })
}

// Head is the pull request's latest commit.
func (t *Thread) Head() *Commit {
	defer t.repo.org.f.lock()()
	return t.head
}

// Push adds a commit to the pull request.
func (t *Thread) Push(actor, title string) *Thread {
	t.repo.org.f.act(t.repo.org, func() []webhook {
		p := t.commit(actor, title)
		return append(t.repo.webhooks(p), t.add(event{kind: pushed, actor: actor, before: p.before}, func() {})...)
	})
	return t
}

// commit adds one file with ten more lines and two fewer.
func (t *Thread) commit(actor, title string) *push {
	t.branch = fmt.Sprint("topic-", t.Number)
	p := t.repo.push(actor, t.branch, title)
	t.head, p.commit.pull = p.commit, t
	t.commitFiles()
	return p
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

// awaitedPeople are the reviewers who have not reviewed since they were last asked.
func (t *Thread) awaitedPeople() (logins []string) {
	for _, e := range t.events {
		switch {
		case e.kind == asked && e.team == nil:
			logins = append(without(logins, e.person), e.person)
		case e.kind == withdrew:
			logins = without(logins, e.person)
		case e.kind == reviewed:
			logins = without(logins, e.actor)
		}
	}
	return logins
}

// awaitedTeams are the teams of which no member has reviewed since they were last asked.
func (t *Thread) awaitedTeams() (teams []*team) {
	for _, e := range t.events {
		teams = filter(teams, func(other *team) bool {
			return other != e.team && (e.kind != reviewed || !slices.Contains(other.members, e.actor))
		})
		if e.team != nil {
			teams = append(teams, e.team)
		}
	}
	return teams
}

// awaits tells whether a request of someone, or of one of their teams, is open.
func (t *Thread) awaits(login string) bool {
	return slices.Contains(t.awaitedPeople(), login) ||
		slices.ContainsFunc(t.awaitedTeams(), func(asked *team) bool { return slices.Contains(asked.members, login) })
}

// Approve submits an approval.
func (t *Thread) Approve(actor string) *Thread {
	return t.record(event{kind: reviewed, actor: actor, verdict: model.Approved}, func() {})
}

// RequestChanges submits a review that asks for changes.
func (t *Thread) RequestChanges(actor string) *Thread {
	return t.record(event{kind: reviewed, actor: actor, verdict: model.ChangesRequested}, func() {})
}

// ReviewLine submits a review that is one comment on a line, on GitHub or Gitea.
func (t *Thread) ReviewLine(actor, line string) *Thread {
	return t.record(event{kind: reviewed, actor: actor, verdict: model.Commented, line: line}, func() {})
}

// Review submits a review with a text. GitLab has no such thing, and gets a comment and then the verdict.
func (t *Thread) Review(actor string, verdict model.Verdict, body string) *Thread {
	if t.repo.org.f.Kind == model.GitLab {
		t.Comment(actor, body)
		body = ""
	}
	return t.record(event{kind: reviewed, actor: actor, verdict: verdict, body: body}, func() {})
}

// CommentOnLine comments on a line of a file. On GitHub and Gitea that is a review without a text, and on GitLab a comment like any other.
func (t *Thread) CommentOnLine(actor string, place model.LinePlace, body string) *Thread {
	if t.repo.org.f.Kind == model.GitLab {
		return t.record(event{kind: commented, actor: actor, body: body, place: place}, func() {})
	}
	return t.record(event{kind: reviewed, actor: actor, verdict: model.Commented, line: body, place: place}, func() {})
}

// Dismiss dismisses someone's latest review. On GitLab people take back only their own, so there the reviewer acts.
func (t *Thread) Dismiss(actor, reviewer string) *Thread {
	if t.repo.org.f.Kind == model.GitLab {
		actor = reviewer
	}
	return t.record(event{kind: dismissed, actor: actor, person: reviewer, subject: t.lastBy(reviewed, reviewer)}, func() {})
}

// Enqueue adds the pull request to the merge queue.
func (t *Thread) Enqueue(actor string) *Thread {
	return t.record(event{kind: enqueued, actor: actor}, func() { t.isQueued = true })
}

// MergeQueueBot is the account under which the merge queue acts.
const MergeQueueBot = "merge-queue[bot]"

// Dequeue has the merge queue drop the pull request because its checks failed there.
func (t *Thread) Dequeue() *Thread {
	return t.record(event{kind: dequeued, actor: MergeQueueBot}, func() { t.isQueued = false })
}

// Merge merges the pull request, which pushes a merge commit to the default branch.
func (t *Thread) Merge(actor string) *Thread {
	t.repo.org.f.act(t.repo.org, func() []webhook {
		p := t.repo.push(actor, DefaultBranch, "Merge "+t.branch)
		sent := t.add(event{kind: closed, actor: actor, isMerge: true, wasQueued: t.isQueued}, func() {
			t.state, t.isQueued, t.merge, p.commit.merged = model.Merged, false, p.commit, t
		})
		return append(sent, t.repo.webhooks(p)...)
	})
	return t
}
