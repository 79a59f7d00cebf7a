package forgetest

import (
	"net/http"
	"strings"

	"belfry/app/model"
)

func (g gitHub) replyRoutes() {
	const repo = "/api/v3/repos/{org}/{repo}"
	f := g.Forge
	handle(f, gitHubRepo+"/pulls/{n}/files", f.findPull, func(_ *http.Request, t *Thread) any {
		return each(t.listedFiles(map[model.FileChange]string{model.FileDeleted: "removed"}), func(file object) object {
			return with(file, object{"sha": t.head.SHA, "patch": "@@ -1 +1 @@\n-before\n+after"})
		})
	})
	handleReply(f, repo+"/issues/{n}/comments", g.forWriting(f.findThread), g.postComment)
	handleReply(f, repo+"/pulls/{n}/reviews", g.forWriting(f.findPull), g.postReview)
}

// forWriting hides a thread from a token without the scope to write to it, which is how GitHub refuses that.
func (g gitHub) forWriting(find func(*http.Request) *Thread) func(*http.Request) *Thread {
	return func(r *http.Request) *Thread {
		if g.caller != nil && !g.caller.hasAny("repo", "public_repo") {
			return nil
		}
		return find(r)
	}
}

const gitHubDocs = "https://docs.github.com/rest"

func (g gitHub) postComment(t *Thread, sent sentReply) any {
	switch {
	case t.isLockedFor(sent.actor):
		return refusal(http.StatusForbidden, "Unable to create comment because issue is locked.")
	case strings.TrimSpace(sent.Body) == "":
		fault := object{"resource": "IssueComment", "code": "unprocessable", "field": "data", "message": "Body cannot be blank"}
		return reply{http.StatusUnprocessableEntity, object{"message": "Validation Failed", "errors": []object{fault}, "documentation_url": gitHubDocs}}
	}
	return reply{http.StatusCreated, g.issueComment(t, t.post(event{kind: commented, actor: sent.actor, body: sent.Body}, func() {}))}
}

var gitHubEvents = map[string]model.Verdict{"APPROVE": model.Approved, "REQUEST_CHANGES": model.ChangesRequested, "COMMENT": model.Commented}

// postReview takes a review of any commit of the pull request, also of one that is no longer its head.
func (g gitHub) postReview(t *Thread, sent sentReply) any {
	verdict := gitHubEvents[sent.Event]
	if reason := g.reviewFault(t, sent, verdict); reason != "" {
		return reply{http.StatusUnprocessableEntity, object{"message": "Unprocessable Entity", "errors": []string{reason}, "documentation_url": gitHubDocs}}
	}
	e := t.post(event{kind: reviewed, actor: sent.actor, verdict: verdict, body: sent.Body, sha: sent.CommitID}, func() {})
	return with(g.review(t, e), object{"state": strings.ToUpper(string(verdict)), "body": e.body})
}

func (g gitHub) reviewFault(t *Thread, sent sentReply, verdict model.Verdict) string {
	switch isOwn := t.author() == sent.actor; {
	case verdict == "":
		g.t.Errorf("a review with the event %q, which would stay pending or be refused", sent.Event)
		return "Unknown event"
	case len(t.draftsOf(sent.actor)) > 0:
		return "User can only have one pending review per pull request"
	case t.isLockedFor(sent.actor):
		return "lock prevents review"
	case isOwn && verdict == model.Approved:
		return "Can not approve your own pull request"
	case isOwn && verdict == model.ChangesRequested:
		return "Can not request changes on your own pull request"
	case verdict != model.Approved && strings.TrimSpace(sent.Body) == "":
		return "You need to leave a comment indicating the requested changes."
	case sent.CommitID != "" && !t.hasHad(sent.CommitID):
		return "The commitOID is not part of the pull request"
	default:
		return ""
	}
}
