package forgetest

import (
	"cmp"
	"net/http"
	"slices"

	"belfry/app/model"
)

// giteaDraft begins a draft's title. It is shown only where a title changes, so that a thread has one title on every forge.
const giteaDraft = "WIP: "

func (g gitea) threadRoutes(repo string) {
	f := g.Forge
	handle(f, repo+"/issues", f.findRepo, func(req *http.Request, r *Repo) any {
		other := map[bool]string{true: "issues", false: "pulls"}
		return each(r.matching(req, func(t *Thread) bool { return req.FormValue("type") != other[t.isPull] }), f.issue)
	})
	handle(f, repo+"/issues/{n}", f.findThread, func(_ *http.Request, t *Thread) any { return f.issue(t) })
	handle(f, repo+"/pulls/{n}", f.findThread, func(_ *http.Request, t *Thread) any {
		return with(g.pull(t), object{"requested_reviewers_teams": each(t.awaitedTeams(), g.team)})
	})
	handle(f, repo+"/issues/{n}/timeline", f.findThread, func(r *http.Request, t *Thread) any {
		isInTime := isWithin(r, "since", "before")
		events := filter(t.events, func(e event) bool { return (e.kind != opened || t.isPull) && isInTime(e.at) })
		return unpaged(each(events, func(e event) object { return g.entry(t, e) }))
	})
	handle(f, repo+"/pulls/{n}/reviews", f.findThread, func(r *http.Request, t *Thread) any {
		submitted := each(t.eventsOf(asked, reviewed), func(e event) object { return g.review(t, e) })
		return append(submitted, each(t.draftsOf(f.callerLogin(r)), g.pendingReview)...)
	})
	handle(f, repo+"/pulls/{n}/reviews/{review}/comments", f.findThread, func(r *http.Request, t *Thread) any {
		return unpaged(each(filter(t.events, func(e event) bool { return isID(r, "review", g.reviewID(e)) }), g.lineComment))
	})
	handle(f, repo+"/releases", f.findRepo, func(_ *http.Request, r *Repo) any {
		newestFirst := each(r.releases, f.release)
		slices.Reverse(newestFirst)
		return newestFirst
	})
}

var giteaReviewStates = map[model.Verdict]string{
	"": "REQUEST_REVIEW", model.Approved: "APPROVED", model.ChangesRequested: "REQUEST_CHANGES", model.Commented: "COMMENT",
}

// review counts as dismissed also once its author has given a newer verdict.
func (g gitea) review(t *Thread, e event) object {
	isReplaced := slices.ContainsFunc(t.eventsOf(reviewed), func(later event) bool {
		return later.id > e.id && later.actor == e.actor && later.verdict != model.Commented
	})
	return object{
		"id": g.reviewID(e), "user": g.user(cmp.Or(e.person, e.actor)), "body": e.body, "html_url": g.comment(t, e)["html_url"], "submitted_at": e.at, "updated_at": e.at,
		"state": giteaReviewStates[e.verdict], "commit_id": e.sha, "comments_count": min(len(e.line), 1),
		"dismissed": t.isDismissed(e) || isReplaced,
	}
}

var giteaEntries = map[eventKind]string{
	asked: "review_request", withdrew: "review_request", assigned: "assignees", unassigned: "assignees", commented: "comment",
	reviewed: "review", dismissed: "dismiss_review", closed: "close", reopened: "reopen", labeled: "label", unlabeled: "label",
	readied: "change_title", drafted: "change_title", opened: "pull_push", pushed: "pull_push",
}

func (g gitea) entry(t *Thread, e event) object {
	entry := with(g.comment(t, e), object{"type": giteaEntries[e.kind], "removed_assignee": e.kind == withdrew || e.kind == unassigned})
	switch {
	case e.kind == opened, e.kind == pushed:
		entry["body"] = encode(object{"is_force_push": false, "commit_ids": []string{e.sha}})
	case e.kind == readied:
		entry["old_title"], entry["new_title"] = giteaDraft+t.title, t.title
	case e.kind == drafted:
		entry["old_title"], entry["new_title"] = t.title, giteaDraft+t.title
	case e.kind == reviewed:
		entry["review_id"] = g.reviewID(e)
	case e.kind == dismissed:
		entry["review_id"] = g.reviewID(*e.subject)
	case e.isMerge:
		entry["type"] = "merge_pull"
	case e.person != "":
		entry["assignee"] = g.user(e.person)
	case e.team != nil:
		entry["assignee_team"] = g.team(e.team)
	}
	return entry
}
