package forgetest

import (
	"fmt"
	"net/http"
)

func (g gitHub) threadRoutes() {
	f := g.Forge
	handle(f, gitHubRepo+"/issues", f.findRepo, func(req *http.Request, r *Repo) any {
		return each(r.matching(req, func(*Thread) bool { return true }), g.issue)
	})
	f.mux.HandleFunc(gitHubRepo+"/issues/{n}", func(w http.ResponseWriter, r *http.Request) {
		switch t := f.findThread(r); {
		case t == nil && f.findRepo(r) != nil:
			f.fail(w, http.StatusGone)
		case t == nil:
			f.fail(w, NotFound)
		case t.movedTo != nil:
			to := fmt.Sprint(g.apiURL(t.movedTo.repo), "/issues/", t.movedTo.Number)
			w.Header().Set("Location", to)
			f.answer(w, r, reply{http.StatusMovedPermanently, object{"message": "Moved Permanently", "url": to}})
		default:
			f.write(w, g.issue(t))
		}
	})
	handle(f, gitHubRepo+"/pulls", f.findRepo, func(req *http.Request, r *Repo) any { return each(r.matching(req, isPull), g.briefPull) })
	handle(f, gitHubRepo+"/pulls/{n}", f.findThread, func(_ *http.Request, t *Thread) any {
		pull := g.pull(t)
		if d, _ := t.diff(); d.sha != "" { // The head moves when its files do.
			pull["head"] = with(pull["head"].(object), object{"sha": d.sha})
		}
		return pull
	})
	handle(f, gitHubRepo+"/issues/{n}/timeline", f.findThread, func(_ *http.Request, t *Thread) any {
		entries := []object{}
		for _, e := range t.events {
			entries = append(entries, g.entries(t, e)...)
		}
		return entries
	})
	handle(f, gitHubRepo+"/pulls/{n}/comments", f.findThread, func(_ *http.Request, t *Thread) any {
		return each(filter(t.events, func(e event) bool { return e.line != "" }), func(e event) object { return g.lineComment(t, e) })
	})
}

// target holds what an event is about, under the keys that timelines and webhooks share.
func (g gitHub) target(e event) object {
	switch {
	case e.team != nil:
		return object{"requested_team": g.team(e.team)}
	case e.kind == assigned || e.kind == unassigned:
		return object{"assignee": g.user(e.person)}
	case e.kind == asked || e.kind == withdrew:
		return object{"requested_reviewer": g.user(e.person)}
	case e.label != "":
		return object{"label": plainLabel(e.label)}
	default:
		return nil
	}
}

// gitHubNames has each kind of event as a webhook's action, and as a timeline's entry.
var gitHubNames = map[eventKind]struct{ action, entry string }{
	opened: {"opened", ""}, closed: {"closed", "closed"}, reopened: {"reopened", "reopened"}, threadDeleted: {"deleted", ""},
	asked: {"review_requested", "review_requested"}, withdrew: {"review_request_removed", "review_request_removed"},
	assigned: {"assigned", "assigned"}, unassigned: {"unassigned", "unassigned"},
	labeled: {"labeled", "labeled"}, unlabeled: {"unlabeled", "unlabeled"},
	commented: {"created", "commented"}, commentDeleted: {"deleted", ""},
	reviewed: {"submitted", "reviewed"}, dismissed: {"dismissed", "review_dismissed"},
	readied: {"ready_for_review", "ready_for_review"}, drafted: {"converted_to_draft", "convert_to_draft"}, pushed: {"synchronize", ""},
	enqueued: {"enqueued", "added_to_merge_queue"}, dequeued: {"dequeued", "removed_from_merge_queue"},
	movedAway: {"transferred", ""}, movedHere: {"opened", "transferred"},
}

func (g gitHub) review(t *Thread, e event) object {
	review := object{
		"id": e.id, "user": g.user(e.actor), "state": e.verdict, "body": nil, "submitted_at": e.at, "commit_id": e.sha,
		"html_url": fmt.Sprint(g.pageOf(t), "#pullrequestreview-", e.id),
	}
	if e.body != "" {
		review["body"] = e.body
	}
	if t.isDismissed(e) {
		review["state"] = "dismissed"
	}
	return review
}

func (g gitHub) entries(t *Thread, e event) []object {
	entry := with(g.target(e), object{"id": e.id, "event": gitHubNames[e.kind].entry, "actor": g.user(e.actor), "created_at": e.at, "commit_id": nil})
	switch {
	case t.isPull && (e.kind == opened || e.kind == pushed): // A commit's entry does not say who pushed it, or when.
		author := with(g.gitUser(e.actor), object{"date": e.at})
		return []object{{
			"event": "committed", "sha": e.sha, "message": t.title, "author": author, "committer": author, "html_url": t.repo.url() + "/commit/" + e.sha,
		}}
	case entry["event"] == "":
		return nil
	case e.kind == commented:
		return []object{with(g.issueComment(t, e), object{"event": "commented", "actor": g.user(e.actor)})}
	case e.kind == reviewed:
		return []object{with(g.review(t, e), object{"event": "reviewed"})}
	case e.kind == dismissed:
		return []object{with(entry, object{"dismissed_review": object{"review_id": e.subject.id, "state": e.subject.verdict}})}
	case e.wasQueued:
		left := object{"event": "removed_from_merge_queue", "actor": g.user(MergeQueueBot)}
		return []object{with(entry, left), with(entry, object{"event": "merged"}), entry}
	case e.isMerge:
		return []object{with(entry, object{"event": "merged"}), entry}
	default:
		return []object{entry}
	}
}

func (g gitHub) webhooks(t *Thread, e event) []webhook {
	hook := func(event string, fields ...object) webhook {
		return g.sent(event, gitHubNames[e.kind].action, e.actor, with(append(fields, object{"repository": g.repository(t.repo)})...))
	}
	issue := object{"issue": g.issue(t)}
	switch {
	case e.kind == commented:
		return []webhook{hook("issue_comment", issue, object{"comment": g.issueComment(t, e)})}
	case e.kind == commentDeleted:
		return []webhook{hook("issue_comment", issue, object{"comment": g.issueComment(t, *e.subject)})}
	case e.kind == dismissed:
		return []webhook{hook("pull_request_review", object{"pull_request": g.briefPull(t), "review": g.review(t, *e.subject)})}
	case e.kind == reviewed:
		sent := []webhook{hook("pull_request_review", object{"pull_request": g.briefPull(t), "review": g.review(t, e)})}
		if e.line != "" {
			line := hook("pull_request_review_comment", object{"pull_request": g.briefPull(t), "comment": g.lineComment(t, e)})
			line.body["action"], sent = "created", append(sent, line)
		}
		return sent
	case e.kind == movedAway:
		return []webhook{hook("issues", issue, object{"changes": object{"new_issue": g.issue(t.movedTo), "new_repository": g.repository(t.movedTo.repo)}})}
	case e.kind == movedHere:
		return []webhook{hook("issues", issue, object{"changes": object{"old_issue": g.issue(t.movedFrom), "old_repository": g.repository(t.movedFrom.repo)}})}
	case !t.isPull:
		return []webhook{hook("issues", issue, g.target(e))}
	}
	sent := hook("pull_request", g.target(e), object{"pull_request": g.pull(t)})
	switch {
	case e.kind == pushed:
		sent.body["before"], sent.body["after"] = e.before, e.sha
	case e.kind == dequeued:
		sent.body["reason"] = "CI_FAILURE"
	case e.wasQueued:
		return []webhook{{sent.event, with(sent.body, object{"action": "dequeued", "reason": "MERGE"})}, sent}
	}
	return []webhook{sent}
}
