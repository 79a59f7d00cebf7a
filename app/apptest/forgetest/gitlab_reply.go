package forgetest

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"belfry/app/model"
)

// BecomeOldGitLab gives a GitLab a version such as "17.11.2", from before its GraphQL API could ask for changes.
// From 17 on, the quick action /submit_review can. The webhook of a verdict has only the date of the change before it.
func (f *Forge) BecomeOldGitLab(version string) {
	defer f.lock()()
	f.oldVersion = version
}

func (g gitLab) replyRoutes() {
	const project, merge = "/api/v4/projects/{repo}", gitLabProject + "/merge_requests/{n}"
	f := g.Forge
	for segment, wantsPulls := range gitLabSegments {
		handleReply(f, project+segment+"/{n}/notes", g.finder(wantsPulls), g.postNote)
	}
	handleReply(f, project+"/merge_requests/{n}/approve", f.findPull, g.approve)
	handle(f, merge+"/approvals", f.findPull, func(_ *http.Request, t *Thread) any { return g.approvals(t) })
	handle(f, merge+"/reviewers", f.findPull, func(_ *http.Request, t *Thread) any {
		return each(t.reviewers, func(login string) object {
			state := map[model.Verdict]string{model.Approved: "approved", model.ChangesRequested: "requested_changes"}[t.verdictOf(login)]
			return object{"user": g.account(login), "state": cmp.Or(state, "unreviewed")}
		})
	})
	handle(f, merge+"/draft_notes", f.findPull, func(r *http.Request, t *Thread) any {
		return unpaged(each(t.draftsOf(f.callerLogin(r)), func(e event) object { return object{"id": e.id, "author_id": g.id(e.actor), "note": e.line} }))
	})
	handle(f, "GET /api/v4/version", f.itself, func(*http.Request, *Forge) any { return object{"version": cmp.Or(f.oldVersion, "19.0.0-ee")} })
}

// postNote knows two quick actions: /close, and /submit_review requested_changes.
func (g gitLab) postNote(t *Thread, sent sentReply) any {
	switch {
	case t.isLockedFor(sent.actor):
		return refusal(http.StatusForbidden, "403 Forbidden")
	case strings.TrimSpace(sent.Body) == "":
		return refusal(http.StatusBadRequest, `400 Bad request - Note {:note=>["can't be blank"]}`)
	}
	actions := map[string]func(){
		"/close":                           func() { t.post(event{kind: closed, actor: sent.actor}, func() { t.state = model.Closed }) },
		"/submit_review requested_changes": func() { g.submitReview(t, sent.actor) },
	}
	lines := strings.Split(sent.Body, "\n")
	answer := reply{http.StatusAccepted, object{"commands_changes": object{}, "summary": []string{"Commands applied"}}}
	if text := strings.TrimSpace(strings.Join(filter(lines, func(line string) bool { return actions[line] == nil }), "\n")); text != "" {
		answer = reply{http.StatusCreated, with(g.note(t.post(event{kind: commented, actor: sent.actor, body: text}, func() {}), text), object{"commands_changes": object{}})}
	}
	for _, line := range lines {
		if act := actions[line]; act != nil {
			act()
		}
	}
	return answer
}

// submitReview publishes the person's draft notes. It gives no verdict for a guest, and does not say so.
func (g gitLab) submitReview(t *Thread, login string) {
	if line := t.takeDraft(login); line != "" {
		t.post(event{kind: commented, actor: login, body: line}, func() {})
	}
	if t.repo.roleOf(login) >= Member && cmp.Or(g.oldVersion, "19") >= "17" {
		t.post(event{kind: reviewed, actor: login, verdict: model.ChangesRequested}, func() {})
	}
}

// verdictOf is someone's last, unless that has been dismissed.
func (t *Thread) verdictOf(login string) model.Verdict {
	given := filter(t.eventsOf(reviewed), func(e event) bool { return e.actor == login && e.verdict != model.Commented })
	if len(given) == 0 || t.isDismissed(given[len(given)-1]) {
		return ""
	}
	return given[len(given)-1].verdict
}

func (g gitLab) approvals(t *Thread) object {
	approvers := filter(slices.Compact(slices.Sorted(slices.Values(t.participants()))), func(login string) bool { return t.verdictOf(login) == model.Approved })
	return object{"approved": len(approvers) > 0, "approved_by": each(approvers, func(login string) object { return object{"user": g.account(login)} })}
}

// approve is that of a project which does not let authors approve. GitLab gives one answer for all that it does not allow.
func (g gitLab) approve(t *Thread, sent sentReply) any {
	switch {
	case sent.SHA != "" && sent.SHA != t.head.SHA:
		return refusal(http.StatusConflict, "SHA does not match HEAD of source branch: "+t.head.SHA)
	case t.repo.roleOf(sent.actor) < Member, t.author() == sent.actor, t.state == model.Merged, t.verdictOf(sent.actor) == model.Approved:
		return refusal(http.StatusUnauthorized, "401 Unauthorized")
	}
	t.post(event{kind: reviewed, actor: sent.actor, verdict: model.Approved}, func() {})
	return reply{http.StatusCreated, g.approvals(t)}
}

// requestChanges answers the mutation. GitLab records the request before it finds that the person is no reviewer.
func (g gitLab) requestChanges(login string, t *Thread) object {
	const field = "mergeRequestRequestChanges"
	switch {
	case g.oldVersion != "":
		return object{"errors": []object{{"message": "Field '" + field + "' doesn't exist on type 'Mutation'", "extensions": object{"code": "undefinedField"}}}}
	case t == nil, t.repo.roleOf(login) < Member, g.caller != nil && !g.caller.hasAny("api"):
		const hidden = "The resource that you are attempting to access does not exist or you don't have permission to perform this action"
		return object{"data": object{field: nil}, "errors": []object{{"message": hidden, "path": []string{field}}}}
	}
	t.post(event{kind: reviewed, actor: login, verdict: model.ChangesRequested}, func() {})
	faults := []string{}
	if !slices.Contains(t.reviewers, login) {
		faults = append(faults, "Reviewer not found")
	}
	return object{"data": object{field: object{"errors": faults}}}
}

// mergeRequest is nil if the repository is, or has none of that number that the request's token may read.
func (g gitLab) mergeRequest(r *Repo, iid string) *Thread {
	if r == nil {
		return nil
	}
	return first(r.threads, func(t *Thread) bool { return t.isPull && strconv.FormatInt(t.Number, 10) == iid && g.showsThread(t) })
}
