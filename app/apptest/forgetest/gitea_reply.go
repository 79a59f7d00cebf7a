package forgetest

import (
	"fmt"
	"net/http"
	"strings"

	"belfry/app/model"
)

func (g gitea) replyRoutes() {
	const repo = "/api/v1/repos/{org}/{repo}"
	f := g.Forge
	handle(f, "GET "+repo+"/pulls/{n}/files", f.findPull, func(_ *http.Request, t *Thread) any {
		return t.listedFiles(map[model.FileChange]string{model.FileModified: "changed"})
	})
	handleReply(f, repo+"/issues/{n}/comments", f.findThread, g.postComment)
	handleReply(f, repo+"/pulls/{n}/reviews", f.findPull, g.postReview)
}

func (g gitea) postComment(t *Thread, sent sentReply) any {
	switch {
	case sent.Body == "":
		return refusal(http.StatusUnprocessableEntity, "[Body]: Required")
	case t.isLockedFor(sent.actor):
		return refusal(http.StatusForbidden, "You cannot comment on a locked issue.")
	}
	return reply{http.StatusCreated, g.comment(t, t.post(event{kind: commented, actor: sent.actor, body: sent.Body}, func() {}))}
}

// postReview takes any commit_id unchecked, and does not mind a lock. It submits the person's pending review, if they have one.
func (g gitea) postReview(t *Thread, sent sentReply) any {
	verdict := map[string]model.Verdict{"APPROVED": model.Approved, "REQUEST_CHANGES": model.ChangesRequested, "COMMENT": model.Commented}[sent.Event]
	if reason := g.reviewFault(t, sent, verdict); reason != "" {
		return refusal(http.StatusUnprocessableEntity, reason)
	}
	e := t.post(event{kind: reviewed, actor: sent.actor, verdict: verdict, body: sent.Body, sha: sent.CommitID, line: t.takeDraft(sent.actor)}, func() {})
	return g.review(t, e)
}

func (g gitea) reviewFault(t *Thread, sent sentReply, verdict model.Verdict) string {
	switch isOwn, isBlank := t.author() == sent.actor, strings.TrimSpace(sent.Body) == ""; {
	case verdict == "":
		g.t.Errorf("a review with the event %q, which would stay pending", sent.Event)
		return "unknown event"
	case isOwn && verdict == model.Approved:
		return "approve your own pull is not allowed"
	case isOwn && verdict == model.ChangesRequested:
		return "reject your own pull is not allowed"
	case isBlank && verdict == model.ChangesRequested:
		return "review event REQUEST_CHANGES requires a body"
	case isBlank && verdict == model.Commented:
		return "review event COMMENT requires a body or a comment"
	case t.state != model.Open && verdict != model.Commented:
		return "can't submit review for a closed or merged PR"
	default:
		return ""
	}
}

func (g gitea) comment(t *Thread, e event) object {
	return with(g.Forge.comment(e), object{"html_url": fmt.Sprint(g.threadURL(t), "#issuecomment-", e.id)})
}

func (g gitea) lineComment(e event) object {
	return with(g.Forge.lineComment(e), object{"pull_request_review_id": g.reviewID(e), "position": e.linePlace().Line, "original_position": 0})
}

// reviewID is not the id of the review's entry in the timeline.
func (gitea) reviewID(e event) int64 { return e.id + 2_000_000 }

func (g gitea) pendingReview(draft event) object {
	return object{"id": g.reviewID(draft), "user": g.user(draft.actor), "state": "PENDING", "comments_count": 1}
}
