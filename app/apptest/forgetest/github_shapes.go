package forgetest

import (
	"fmt"
	"strings"
	"time"

	"belfry/app/model"
)

// These add what is GitHub's own to the shapes that it shares with Gitea. Of the fields
// that GitHub always gives, they have at least those with a name that Belfry reads anywhere.

// longAgo dates what the stand-in keeps no dates for.
func longAgo() object {
	at := time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)
	return object{"created_at": at, "updated_at": at}
}

func (g gitHub) user(login string) object {
	return with(object{"type": "User", "html_url": g.URL + "/" + login}, g.Forge.user(login))
}

func (gitHub) briefOrg(o *Org) object { return object{"id": o.ID, "login": o.name} }

// owner is an organization in the shape of a user.
func (g gitHub) owner(o *Org) object {
	return with(g.briefOrg(o), object{"type": "Organization", "html_url": g.URL + "/" + o.name})
}

// org has the base permission only for an owner's token.
func (g gitHub) org(o *Org) object {
	org := with(g.owner(o), longAgo())
	if g.caller == nil && !o.hidesBase {
		org["default_repository_permission"] = map[bool]string{true: "read", false: "none"}[o.membersRead]
	}
	return org
}

// briefTeam is a team as a pull request lists it.
func (g gitHub) briefTeam(t *team) object {
	return object{"id": t.id, "slug": t.name, "name": strings.ToUpper(t.name), "type": "organization", "html_url": g.URL + "/teams/" + t.name, "permission": "pull"}
}

func (g gitHub) team(t *team) object {
	if t.parent != nil {
		return with(g.briefTeam(t), object{"parent": g.briefTeam(t.parent)})
	}
	return with(g.briefTeam(t), object{"parent": nil})
}

// briefRepository is a repository as a notification or a check has it.
func (g gitHub) briefRepository(r *Repo) object {
	return object{
		"id": r.ID, "name": r.name, "full_name": r.fullName(), "private": r.isPrivate, "html_url": r.url(), "url": g.apiURL(r), "owner": g.owner(r.org),
	}
}

func (g gitHub) repository(r *Repo) object {
	visibility := map[bool]string{true: "private", false: "public"}[r.isPrivate]
	if r.isInternal {
		visibility = "internal"
	}
	return with(g.briefRepository(r), longAgo(), object{
		"default_branch": DefaultBranch, "pushed_at": r.pushedAt(), "has_discussions": true, "visibility": visibility, "archived": false,
		"open_issues_count": len(filter(r.threads, func(t *Thread) bool { return t.state == model.Open })),
	})
}

func (g gitHub) apiURL(r *Repo) string { return g.URL + "/api/v3/repos/" + r.fullName() }

func (gitHub) hook(h *hook) object {
	return with(plainHook(h), longAgo(), object{"name": "web", "type": "Organization"})
}

func (gitHub) pageOf(t *Thread) string {
	if t.isPull {
		return fmt.Sprint(t.repo.url(), "/pull/", t.Number)
	}
	return fmt.Sprint(t.repo.url(), "/issues/", t.Number)
}

// thread is what an issue and a pull request have in common.
func (g gitHub) thread(t *Thread) object {
	thread := object{"html_url": g.pageOf(t), "user": g.user(t.author()), "assignees": each(t.assignees, g.user), "assignee": nil}
	if len(t.assignees) > 0 {
		thread["assignee"] = g.user(t.assignees[0])
	}
	return thread
}

func (gitHub) mergedAt(t *Thread) *time.Time {
	if t.state != model.Merged {
		return nil
	}
	return new(t.closing().at)
}

func (g gitHub) issue(t *Thread) object {
	issue := with(g.Forge.issue(t), g.thread(t), object{"repository_url": g.apiURL(t.repo)})
	if t.isPull {
		issue["pull_request"] = object{"html_url": g.pageOf(t), "merged_at": g.mergedAt(t)}
	}
	return issue
}

// pull names only the reviewers who have yet to answer.
func (g gitHub) pull(t *Thread) object {
	end := func(ref string, c *Commit) object {
		return object{"ref": ref, "sha": c.SHA, "repo": g.repository(t.repo), "user": g.owner(t.repo.org)}
	}
	pull := with(object{"merge_commit_sha": nil, "merged_by": nil}, g.Forge.pull(t), g.thread(t), object{
		"head": end(t.branch, t.head), "base": end(DefaultBranch, t.repo.headOf(DefaultBranch)), "merged_at": g.mergedAt(t),
		"requested_reviewers": each(t.awaitedPeople(), g.user), "requested_teams": each(t.awaitedTeams(), g.briefTeam),
	})
	if t.merge != nil {
		pull["merged_by"] = g.user(t.closing().actor)
	}
	return pull
}

// briefPull is a pull request as lists and the webhooks of reviews have it.
func (g gitHub) briefPull(t *Thread) object {
	pull := with(g.pull(t), object{"requested_teams": each(t.awaitedTeams(), g.team)})
	for _, key := range []string{"merged", "merged_by", "changed_files", "additions", "deletions"} {
		delete(pull, key)
	}
	return pull
}

func (g gitHub) comment(e event) object {
	return with(g.Forge.comment(e), object{"user": g.user(e.actor)})
}

func (g gitHub) issueComment(t *Thread, e event) object {
	return with(g.comment(e), object{"html_url": fmt.Sprint(g.pageOf(t), "#issuecomment-", e.id)})
}

func (g gitHub) lineComment(t *Thread, e event) object {
	return with(g.Forge.lineComment(e), object{
		"user": g.user(e.actor), "commit_id": e.sha, "line": e.linePlace().Line, "html_url": fmt.Sprint(g.pageOf(t), "#discussion_r", e.lineID()),
	})
}

func (g gitHub) release(r *release) object {
	return with(g.Forge.release(r), object{"author": g.user(r.author)})
}

// gitUser is someone as Git knows them.
func (gitHub) gitUser(login string) object {
	return object{"name": strings.ToUpper(login), "email": strings.TrimSuffix(login, "[bot]") + "@forge.example"}
}
