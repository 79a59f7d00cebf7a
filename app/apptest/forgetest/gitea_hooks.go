package forgetest

import (
	"net/http"
	"slices"
	"strings"

	"belfry/app/model"
)

// giteaHooks gives, for each kind of event, its action and the end of its webhook's name.
var giteaHooks = map[eventKind]struct{ action, suffix string }{
	opened: {"opened", ""}, closed: {"closed", ""}, reopened: {"reopened", ""}, threadDeleted: {"deleted", ""},
	readied: {"edited", ""}, drafted: {"edited", ""}, pushed: {"synchronized", "_sync"},
	assigned: {"assigned", "_assign"}, unassigned: {"unassigned", "_assign"},
	labeled: {"label_updated", "_label"}, unlabeled: {"label_updated", "_label"},
	commented: {"created", "_comment"}, commentDeleted: {"deleted", "_comment"},
	asked: {"review_requested", "_review_request"}, withdrew: {"review_request_removed", "_review_request"},
	reviewed: {"reviewed", "_review_"},
}

var giteaVerdicts = map[model.Verdict]string{model.Approved: "approved", model.ChangesRequested: "rejected", model.Commented: "comment"}

func (g gitea) webhooks(t *Thread, e event) []webhook {
	names := giteaHooks[e.kind]
	kind, body := "issue"+names.suffix, object{"repository": g.repository(t.repo), "sender": g.user(e.actor), "action": names.action}
	if t.isPull {
		kind, body["pull_request"] = "pull_request"+names.suffix, g.pull(t)
	} else {
		body["issue"] = g.issue(t)
	}
	switch {
	case kind == "issue":
		kind = "issues"
	case e.kind == commented:
		body["issue"], body["comment"], body["is_pull"] = g.issue(t), g.comment(t, e), t.isPull
	case e.kind == commentDeleted:
		body["issue"], body["comment"], body["is_pull"] = g.issue(t), g.comment(t, *e.subject), t.isPull
	case e.kind == readied:
		body["changes"] = object{"title": object{"from": giteaDraft + t.title}}
	case e.kind == drafted:
		body["changes"] = object{"title": object{"from": t.title}}
	case e.kind == reviewed:
		kind += giteaVerdicts[e.verdict]
		body["review"], body["commit_id"] = object{"type": kind, "content": e.body}, e.sha
	case e.kind == asked, e.kind == withdrew:
		return g.requestWebhooks(t, e, webhook{kind, body})
	}
	return []webhook{{kind, body}}
}

// requestWebhooks sends a team's request once for each member, and does not name the team.
func (g gitea) requestWebhooks(t *Thread, e event, request webhook) (sent []webhook) {
	people := []string{e.person}
	if e.team != nil {
		people = without(e.team.members, t.events[0].actor)
		request.body["pull_request"] = with(g.pull(t), object{"requested_reviewers_teams": []object{g.team(e.team)}})
	}
	for _, login := range people {
		sent = append(sent, webhook{request.event, with(request.body, object{"requested_reviewer": g.user(login)})})
	}
	return sent
}

func (g gitea) newsWebhooks(r *Repo, n news) []webhook {
	from := func(kind string, sender, body object) []webhook {
		return []webhook{{kind, with(body, object{"repository": g.repository(r), "sender": sender})}}
	}
	switch n := n.(type) {
	case *push:
		return []webhook{{"push", g.pushPayload(n)}}
	case *status:
		return from("status", g.user(StatusPoster), g.outsideStatus(n).payload(n.commit))
	case jobNews:
		return from("status", object{"id": -2, "login": "gitea-actions"}, g.jobStatus(n.job).payload(n.run.commit))
	case *release:
		return from("release", g.user(n.author), object{"action": "published", "release": g.release(n)})
	case repoDeletion:
		return from("repository", g.user(n.actor), object{"action": "deleted"})
	default:
		return nil
	}
}

func (gitea) membershipWebhooks(*Org, accessChange) []webhook { return nil }

// giteaEvents are the names that Gitea and Forgejo both take.
var giteaEvents = []string{
	"create", "delete", "fork", "wiki", "package", "issue_milestone", "pull_request_milestone",
	"push", "release", "repository", "issues", "issue_assign", "issue_label", "issue_comment", "pull_request", "pull_request_assign",
	"pull_request_label", "pull_request_comment", "pull_request_review", "pull_request_review_request", "pull_request_sync",
}

// chosen drops the names that the forge does not know. Issues and pull_request each choose their whole group.
func (g gitea) chosen(asked []string) []string {
	own := []string{"status", "workflow_run", "workflow_job"}
	if g.isForgejo() {
		own = []string{"action_run_failure", "action_run_success"}
	}
	return filter(slices.Concat(giteaEvents, own), func(name string) bool {
		return slices.Contains(asked, name) || slices.Contains(asked, name+"_only") ||
			strings.HasPrefix(name, "issue") && slices.Contains(asked, "issues") ||
			strings.HasPrefix(name, "pull_request") && slices.Contains(asked, "pull_request")
	})
}

func (g gitea) hook(h *hook) object {
	events := h.events
	if h.isByHand {
		events = slices.Concat(giteaEvents, []string{"status", "action_run_failure", "action_run_success"})
	}
	return with(plainHook(h), object{"events": g.chosen(events)})
}

func (g gitea) isSubscribed(events []string, w webhook) bool {
	if _, isReview := w.body["review"]; isReview {
		w.event = "pull_request_review"
	}
	return slices.Contains(g.chosen(events), w.event)
}

func (gitea) olderEvents() []string {
	return []string{
		"issues", "issue_assign", "issue_comment", "pull_request", "pull_request_assign", "pull_request_comment",
		"pull_request_review", "pull_request_review_request", "pull_request_sync", "release", "status", "repository",
	}
}

func (gitea) eventHeader() string { return "X-Gitea-Event-Type" }

func (gitea) sign(header http.Header, body []byte, secret string) {
	header.Set("X-Gitea-Signature", signature(body, secret))
}
