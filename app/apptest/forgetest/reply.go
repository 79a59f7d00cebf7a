package forgetest

import (
	"encoding/json"
	"net/http"
	"slices"

	"belfry/app/model"
)

// Post is a comment or a review, as the forge keeps it.
type Post struct {
	// Author is "token-owner" for what was sent with the connection's Token.
	Author  string
	Verdict model.Verdict // empty for a comment
	Body    string        // GitLab keeps none with a verdict
	SHA     string        // the head that a review was given on
}

// Posts lists the thread's comments and reviews, oldest first, whether they came through the API or from the test.
func (t *Thread) Posts() []Post {
	defer t.repo.org.f.lock()()
	return model.Map(t.eventsOf(commented, reviewed), func(e event) Post {
		if e.kind == commented {
			return Post{Author: e.actor, Body: e.body}
		}
		return Post{Author: e.actor, Verdict: e.verdict, Body: e.body, SHA: e.sha}
	})
}

// PostsBy is Posts for one author.
func (t *Thread) PostsBy(login string) []Post {
	return filter(t.Posts(), func(p Post) bool { return p.Author == login })
}

// Lock locks the conversation, without a word. GitHub and Gitea then refuse the comments of anyone
// below Member, and GitLab those of anyone without a role, such as an outsider in a public project.
func (t *Thread) Lock() *Thread {
	defer t.repo.org.f.lock()()
	t.isLocked = true
	return t
}

func (t *Thread) isLockedFor(login string) bool {
	least := Member
	if t.repo.org.f.Kind == model.GitLab {
		least = Guest
	}
	return t.isLocked && t.repo.roleOf(login) < least
}

// DraftReview gives someone a pending review with one comment on a line, which nobody else sees. GitHub
// then refuses their reviews, and Gitea publishes the comment with their next. On GitLab it is a draft note.
func (t *Thread) DraftReview(login, line string) *Thread {
	f := t.repo.org.f
	defer f.lock()()
	t.drafts = append(t.drafts, event{id: f.nextID(), actor: login, line: line})
	return t
}

func (t *Thread) draftsOf(login string) []event {
	return filter(t.drafts, func(e event) bool { return e.actor == login })
}

// takeDraft ends someone's pending review, and gives its comment, if they have one.
func (t *Thread) takeDraft(login string) (line string) {
	for _, draft := range t.draftsOf(login) {
		line = draft.line
	}
	t.drafts = slices.DeleteFunc(t.drafts, func(e event) bool { return e.actor == login })
	return line
}

// sentReply is a request that posts a comment or a review, with the fields of any forge.
type sentReply struct {
	Body     string
	Event    string
	CommitID string `json:"commit_id"`
	SHA      string
	actor    string
}

// handleReply serves a route that writes to the thread that find finds.
func handleReply(f *Forge, path string, find func(*http.Request) *Thread, answer func(*Thread, sentReply) any) {
	handle(f, "POST "+path, find, func(r *http.Request, t *Thread) any {
		sent := sentReply{actor: f.callerLogin(r)}
		if err := json.NewDecoder(r.Body).Decode(&sent); err != nil {
			return Fault(http.StatusBadRequest)
		}
		return answer(t, sent)
	})
}

// post adds an event for the request that is being served, and gives it as it was added.
func (t *Thread) post(e event, alter func()) event {
	f := t.repo.org.f
	f.due = append(f.due, f.address(t.repo.org, t.add(e, alter))...)
	return t.last(e.kind)
}

// hasHad tells whether a commit is or was the pull request's head.
func (t *Thread) hasHad(sha string) bool {
	return slices.ContainsFunc(t.eventsOf(opened, pushed), func(e event) bool { return e.sha == sha })
}

func refusal(status int, message string) reply { return reply{status, object{"message": message}} }
