package forgetest

import (
	"fmt"
	"maps"
	"strings"

	"belfry/app/model"
)

// These objects have the same shape on GitHub and on Gitea.

func with(objects ...object) object {
	joined := object{}
	for _, o := range objects {
		maps.Copy(joined, o)
	}
	return joined
}

func plainHook(h *hook) object {
	return object{"id": h.id, "active": h.isActive, "events": h.events, "config": object{"url": h.url}}
}

// user is a bot if its login ends in [bot], which only GitHub says.
func (f *Forge) user(login string) object {
	user := object{"id": f.id(login), "login": login}
	if f.Kind == model.GitHub && strings.HasSuffix(login, "[bot]") {
		user["type"] = "Bot"
	}
	return user
}

func plainLabel(name string) object { return object{"name": name} }

func (*Forge) repository(r *Repo) object {
	return object{
		"id": r.ID, "full_name": r.fullName(), "html_url": r.url(), "private": r.isPrivate,
		"owner": object{"id": r.org.ID, "login": r.org.name}, "default_branch": DefaultBranch,
	}
}

func (f *Forge) issue(t *Thread) object {
	issue := object{
		"id": t.id, "number": t.Number, "title": t.title, "body": t.events[0].body, "state": "open", "user": f.user(t.events[0].actor),
		"html_url": fmt.Sprint(t.repo.url(), "/issues/", t.Number), "assignees": each(t.assignees, f.user),
		"created_at": t.events[0].at, "updated_at": t.updatedAt(), "labels": each(t.labels, plainLabel),
	}
	if t.state != model.Open {
		issue["state"], issue["closed_at"] = "closed", t.closing().at
	}
	if t.isPull {
		issue["pull_request"] = object{"merged": t.state == model.Merged, "draft": t.isDraft}
		issue["draft"] = t.isDraft
	}
	if t.state == model.Merged {
		issue["pull_request"] = object{"merged": true, "merged_at": issue["closed_at"]}
	}
	return issue
}

func (f *Forge) pull(t *Thread) object {
	pull := with(f.issue(t), object{
		"merged": t.state == model.Merged, "requested_reviewers": each(t.reviewers, f.user),
		"head":          object{"sha": t.head.SHA, "ref": t.branch, "repo": f.repository(t.repo)},
		"base":          object{"sha": t.repo.headOf(DefaultBranch).SHA, "ref": DefaultBranch, "repo": f.repository(t.repo)},
		"changed_files": t.size().Files, "additions": t.size().Additions, "deletions": t.size().Deletions,
	})
	if t.merge != nil {
		pull["merge_commit_sha"], pull["merged_by"], pull["merged_at"] = t.merge.SHA, f.user(t.closing().actor), t.closing().at
	}
	delete(pull, "pull_request")
	return pull
}

func (f *Forge) comment(e event) object {
	return object{"id": e.id, "user": f.user(e.actor), "body": e.body, "created_at": e.at, "updated_at": e.at}
}

func (f *Forge) lineComment(e event) object {
	return with(f.comment(e), object{"id": e.lineID(), "body": e.line, "path": e.linePlace().Path, "pull_request_review_id": e.id})
}

func (f *Forge) release(r *release) object {
	return object{
		"id": r.id, "tag_name": r.tag, "name": r.title, "draft": false, "author": f.user(r.author),
		"html_url": r.commit.repo.url() + "/releases/tag/" + r.tag, "created_at": r.at, "published_at": r.at,
	}
}
