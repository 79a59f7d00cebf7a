package forgetest

import (
	"fmt"
	"net/http"
	"slices"

	"belfry/app/model"
)

// gitLabSegments says, for each part of a path, whether it leads to merge requests.
var gitLabSegments = map[string]bool{"/issues": false, "/merge_requests": true}

var gitLabStates = map[model.State]string{model.Open: "opened", model.Closed: "closed", model.Merged: "merged"}

func (g gitLab) finder(wantsPulls bool) func(*http.Request) *Thread {
	return func(r *http.Request) *Thread {
		if t := g.findThread(r); t != nil && t.isPull == wantsPulls {
			return t
		}
		return nil
	}
}

func (g gitLab) threadRoutes() {
	f := g.Forge
	for segment, wantsPulls := range gitLabSegments {
		find := g.finder(wantsPulls)
		handle(f, gitLabProject+segment, f.findRepo, func(req *http.Request, r *Repo) any {
			if req.URL.Query().Has("iids[]") {
				return g.numberedThreads(req, r, wantsPulls)
			}
			return each(r.matching(req, func(t *Thread) bool { return t.isPull == wantsPulls }), g.listed)
		})
		handle(f, gitLabProject+segment+"/{n}", find, func(r *http.Request, t *Thread) any {
			return with(g.listed(t), g.headPipeline(t), g.diffFacts(t), object{"subscribed": g.follows(f.callerLogin(r), t)})
		})
		handle(f, gitLabProject+segment+"/{n}/notes", find, func(r *http.Request, t *Thread) any {
			notes := filter(t.events, func(e event) bool { return e.kind == commented || g.noteBody(t, e) != "" })
			if r.FormValue("sort") != "asc" {
				slices.Reverse(notes)
			}
			return each(notes, func(e event) object {
				if e.kind == dequeued { // GitLab writes that in the name of whoever added it to the train.
					e.actor = t.last(enqueued).actor
				}
				return g.note(e, g.noteBody(t, e))
			})
		})
	}
}

func (gitLab) threadURL(t *Thread) string {
	return fmt.Sprint(t.repo.url(), map[bool]string{true: "/-/merge_requests/", false: "/-/issues/"}[t.isPull], t.Number)
}

// issuable has the fields that the API and webhooks share.
func (gitLab) issuable(t *Thread) object {
	thread := object{
		"id": t.id, "iid": t.Number, "title": t.title, "description": t.events[0].body,
		"state":      gitLabStates[t.state],
		"created_at": t.events[0].at, "updated_at": t.updatedAt(),
	}
	if t.isPull {
		thread = with(thread, object{"draft": t.isDraft, "source_branch": t.branch, "target_branch": DefaultBranch, "merge_commit_sha": nil})
	} else {
		thread = with(thread, object{"confidential": t.isConfidential, "moved_to_id": nil})
	}
	if t.isDraft {
		thread["title"] = "Draft: " + t.title
	}
	if t.merge != nil {
		thread["merge_commit_sha"] = t.merge.SHA
	}
	if t.movedTo != nil {
		thread["moved_to_id"] = t.movedTo.id
	}
	return thread
}

func (g gitLab) listed(t *Thread) object {
	ref := fmt.Sprint(map[bool]string{true: "!", false: "#"}[t.isPull], t.Number)
	listed := with(g.issuable(t), object{
		"web_url": g.threadURL(t), "author": g.account(t.events[0].actor), "labels": append([]string{}, t.labels...),
		"assignees": each(t.assignees, g.account), "project_id": t.repo.ID, "updated_at": g.touchedAt(t),
		"references": object{"short": ref, "relative": ref, "full": t.repo.fullName() + ref},
	})
	if t.isPull {
		listed["sha"], listed["reviewers"] = t.head.SHA, each(t.reviewers, g.account)
	}
	switch t.state {
	case model.Merged:
		listed["merge_user"], listed["merged_at"] = g.account(t.closing().actor), t.closing().at
	case model.Closed:
		listed["closed_by"], listed["closed_at"] = g.account(t.closing().actor), t.closing().at
	default:
	}
	return listed
}

func (g gitLab) note(e event, body string) object {
	note := object{"id": e.id, "body": body, "author": g.account(e.actor), "system": e.kind != commented, "created_at": e.at}
	if path := e.place.Path; path != "" {
		note["type"], note["position"] = "DiffNote", object{"position_type": "text", "old_path": path, "new_path": path, "old_line": nil, "new_line": e.place.Line}
	}
	return note
}

// noteBody is empty for an event that GitLab writes no note about.
func (g gitLab) noteBody(t *Thread, e event) string {
	switch {
	case e.kind == reviewed:
		return map[model.Verdict]string{
			model.Approved: "approved this merge request", model.ChangesRequested: "requested changes", model.Commented: "left review comments",
		}[e.verdict]
	case e.kind == dismissed && e.subject.verdict == model.Approved:
		return "unapproved this merge request"
	case e.kind == movedAway:
		return fmt.Sprint("moved to ", t.movedTo.repo.name, "#", t.movedTo.Number)
	case e.kind == movedHere:
		return fmt.Sprint("moved from ", t.movedFrom.repo.name, "#", t.movedFrom.Number)
	}
	return map[eventKind]string{
		commented: e.body, asked: "requested review from @" + e.person, withdrew: "removed review request for @" + e.person,
		assigned: "assigned to @" + e.person, unassigned: "unassigned @" + e.person,
		readied: "marked this merge request as **ready**", drafted: "marked this merge request as **draft**",
		pushed: fmt.Sprintf("added 1 commit\n\n<ul><li>%s - A commit</li></ul>\n\n[Compare with previous version](%s/diffs?diff_id=%d&start_sha=%s)",
			e.sha, g.threadURL(t), e.id, e.before),
		enqueued: "started a [merge train](" + t.repo.url() + "/-/merge_trains)",
		dequeued: "removed this merge request from the merge train because the pipeline did not succeed. [Learn more](" + g.URL + "/help).",
	}[e.kind]
}

func (g gitLab) hookThread(t *Thread) object {
	ids := func(logins []string) []int64 { return append([]int64{}, model.Map(logins, g.id)...) }
	thread := with(g.issuable(t), object{
		"author_id": g.id(t.events[0].actor), "url": g.threadURL(t), "assignee_ids": ids(t.assignees),
		"labels": each(t.labels, func(title string) object { return object{"title": title} }),
	})
	if t.isPull {
		thread["reviewer_ids"], thread["last_commit"] = ids(t.reviewers), g.hookCommit(t.head)
	}
	return thread
}

func (g gitLab) noteWebhook(repo *Repo, e event, page string, about object) object {
	return with(about, object{"object_kind": "note", "user": g.account(e.actor), "project": g.hookProject(repo), "object_attributes": object{
		"id": e.id, "action": "create", "note": e.body, "author_id": g.id(e.actor), "created_at": e.at, "url": fmt.Sprint(page, "#note_", e.id),
	}})
}

func (g gitLab) webhooks(t *Thread, e event) []webhook {
	kind, name, prefix := "issue", "Issue Hook", map[bool]string{true: "Confidential "}[t.isConfidential]
	if t.isPull {
		kind, name = "merge_request", "Merge Request Hook"
	}
	thread := g.hookThread(t)
	if e.kind == commented {
		return []webhook{{prefix + "Note Hook", g.noteWebhook(t.repo, e, g.threadURL(t), object{kind: thread})}}
	}
	if e.kind == dismissed && e.subject.verdict != model.Approved {
		return nil // Nothing says that a request for changes was removed.
	}
	thread["action"] = g.action(t, e)
	body := object{
		"object_kind": kind, "user": g.account(e.actor), "project": g.hookProject(t.repo), "object_attributes": thread,
		"labels": thread["labels"], "assignees": each(t.assignees, g.account), "changes": g.changes(t, e),
	}
	if t.isPull {
		body["reviewers"], thread["actioned_at"] = each(t.reviewers, g.account), e.at
	}
	if g.oldVersion != "" && e.kind == reviewed {
		delete(thread, "actioned_at")
		thread["updated_at"] = t.events[len(t.events)-2].at
	}
	if e.kind == pushed {
		thread["oldrev"] = e.before
	}
	return []webhook{{prefix + name, body}}
}

func (gitLab) action(t *Thread, e event) string {
	switch {
	case e.kind == opened || e.kind == movedHere:
		return "open"
	case e.kind == closed || e.kind == movedAway:
		return map[model.State]string{model.Closed: "close", model.Merged: "merge"}[t.state]
	case e.kind == reopened:
		return "reopen"
	case e.kind == reviewed && e.verdict == model.Approved:
		return "approved"
	case e.kind == dismissed:
		return "unapproved"
	default:
		return "update"
	}
}

func (g gitLab) changes(t *Thread, e event) object {
	people := func(before, now []string) object {
		return object{"previous": each(before, g.account), "current": each(now, g.account)}
	}
	switch e.kind {
	case opened, movedHere:
		return object{"created_at": object{"previous": nil, "current": t.events[0].at}, "updated_at": object{"previous": nil, "current": e.at}}
	case asked:
		return object{"reviewers": people(without(t.reviewers, e.person), t.reviewers)}
	case withdrew:
		return object{"reviewers": people(slices.Concat([]string{e.person}, t.reviewers), t.reviewers)}
	case assigned:
		return object{"assignees": people(without(t.assignees, e.person), t.assignees)}
	case unassigned:
		return object{"assignees": people(slices.Concat([]string{e.person}, t.assignees), t.assignees)}
	case labeled:
		titled := func(title string) object { return object{"title": title} }
		return object{"labels": object{"previous": each(without(t.labels, e.label), titled), "current": each(t.labels, titled)}}
	case readied, drafted:
		return object{"draft": object{"previous": !t.isDraft, "current": t.isDraft}}
	case reviewed:
		in := func(state string) []object { return []object{with(g.account(e.actor), object{"state": state})} }
		if state := map[model.Verdict]string{model.ChangesRequested: "requested_changes", model.Commented: "reviewed"}[e.verdict]; state != "" {
			return object{"reviewers": object{"previous": in("review_started"), "current": in(state)}}
		}
	default:
	}
	return object{}
}
