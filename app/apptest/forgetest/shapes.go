package forgetest

import (
	"fmt"
	"maps"

	"belfry/app/model"
)

// These objects have the same shape on GitHub and on Gitea.

const headSHA = "5a3c1e0f5a3c1e0f5a3c1e0f5a3c1e0f5a3c1e0f"

func with(objects ...object) object {
	joined := object{}
	for _, o := range objects {
		maps.Copy(joined, o)
	}
	return joined
}

func plainHook(h *hook) object {
	return object{"id": h.id, "active": h.isActive, "config": object{"url": h.url}}
}

func (f *Forge) user(login string) object { return object{"id": f.id(login), "login": login} }

func (*Forge) repository(r *Repo) object {
	return object{
		"id": r.ID, "full_name": r.fullName(), "html_url": r.url(), "private": r.isPrivate,
		"owner": object{"id": r.org.ID, "login": r.org.name},
	}
}

func (f *Forge) issue(t *Thread) object {
	issue := object{
		"number": t.Number, "title": t.title, "body": t.events[0].body, "state": "open", "user": f.user(t.events[0].actor),
		"html_url": fmt.Sprint(t.repo.url(), "/issues/", t.Number), "assignees": each(t.assignees, f.user),
		"created_at": t.events[0].at, "updated_at": t.updatedAt(),
	}
	if t.state != model.Open {
		issue["state"], issue["closed_at"] = "closed", t.eventsOf(closed)[0].at
	}
	if t.isPull {
		issue["pull_request"] = object{"merged": t.state == model.Merged}
	}
	if t.state == model.Merged {
		issue["pull_request"] = object{"merged": true, "merged_at": issue["closed_at"]}
	}
	return issue
}

func (f *Forge) pull(t *Thread) object {
	pull := with(f.issue(t), object{"merged": t.state == model.Merged, "head": object{"sha": headSHA}, "requested_reviewers": each(t.reviewers, f.user)})
	delete(pull, "pull_request")
	return pull
}

func (f *Forge) comment(e event) object {
	return object{"id": e.id, "user": f.user(e.actor), "body": e.body, "created_at": e.at, "updated_at": e.at}
}

func (f *Forge) lineComment(e event) object {
	return with(f.comment(e), object{"id": e.lineID(), "body": e.line, "pull_request_review_id": e.id})
}
