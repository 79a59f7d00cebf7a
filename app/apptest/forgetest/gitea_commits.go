package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"belfry/app/model"
)

func (g gitea) commitRoutes(repo string) {
	f := g.Forge
	handle(f, repo+"/branches/{sha}", f.findCommit, func(r *http.Request, c *Commit) any {
		return object{"name": r.PathValue("sha"), "commit": g.commit(c)}
	})
	handle(f, repo+"/activities/feeds", f.findRepo, func(_ *http.Request, r *Repo) any {
		newestFirst := each(r.pushes, g.activity)
		slices.Reverse(newestFirst)
		return newestFirst
	})
	handleKeyed(f, repo+"/commits/{sha}/status", "statuses", f.findCommit, func(_ *http.Request, c *Commit) []object {
		return each(g.latestStatuses(c), g.listedStatus)
	})
	handle(f, repo+"/actions/runs", f.findRepo, forgejo{g}.runs)
}

func (gitea) commit(c *Commit) object {
	return object{"id": c.SHA, "message": c.title + "\n", "url": c.url(), "timestamp": c.push.at}
}

func (g gitea) pushPayload(p *push) object {
	return object{
		"ref": "refs/heads/" + p.branch, "before": p.before, "after": p.commit.SHA, "head_commit": g.commit(p.commit),
		"repository": g.repository(p.commit.repo), "pusher": g.user(p.pusher), "sender": g.user(p.pusher),
	}
}

func (g gitea) activity(p *push) object {
	content := object{"HeadCommit": object{"Sha1": p.commit.SHA}, "CompareURL": ""}
	if p.before != noSHA {
		content["CompareURL"] = p.commit.repo.fullName() + "/compare/" + p.before + "..." + p.commit.SHA
	}
	return object{"op_type": "commit_repo", "act_user": g.user(p.pusher), "ref_name": "refs/heads/" + p.branch, "content": encode(content), "created": p.at}
}

// giteaStatus is an outside service's status, or the one by which Actions reports a job.
type giteaStatus struct {
	id                               int64
	at                               time.Time
	context, state, description, url string
}

func (gitea) outsideStatus(s *status) giteaStatus {
	return giteaStatus{id: s.id, at: s.at, context: s.name, state: string(s.state), url: s.url()}
}

var giteaJobStates = map[model.CheckState][2]string{
	model.CheckPending: {"pending", "Has started running"}, model.CheckWaiting: {"pending", "Blocked by required conditions"},
	model.CheckSuccess: {"success", "Successful in 9s"}, model.CheckNeutral: {"success", "Successful in 9s"},
	model.CheckFailure: {"failure", "Failing after 9s"}, model.CheckError: {"failure", "Failing after 9s"},
	model.CheckCancelled: {"failure", "Has been cancelled"}, model.CheckSkipped: {"skipped", "Has been skipped"},
}

func (g gitea) jobStatus(j *job) giteaStatus {
	return giteaStatus{
		id: j.id, at: j.updatedAt, context: fmt.Sprintf("%s / %s (%s)", j.run.workflow, j.name, g.trigger(j.run)),
		state: giteaJobStates[j.state][0], description: giteaJobStates[j.state][1],
		url: fmt.Sprint(g.runURL(j.run), "/jobs/", max(0, slices.Index(j.run.jobs, j))),
	}
}

func (gitea) trigger(r *Run) string {
	if r.commit.pull != nil {
		return "pull_request"
	}
	return "push"
}

func (gitea) runURL(r *Run) string { return fmt.Sprint(r.commit.repo.url(), "/actions/runs/", r.id) }

func (s giteaStatus) payload(c *Commit) object {
	return object{"id": s.id, "sha": c.SHA, "context": s.context, "state": s.state, "description": s.description, "target_url": s.url, "created_at": s.at}
}

func (g gitea) listedStatus(s giteaStatus) object {
	return object{"context": s.context, "status": s.state, "description": s.description, "target_url": strings.TrimPrefix(s.url, g.URL), "created_at": s.at}
}

// latestStatuses lists the last of each context.
func (g gitea) latestStatuses(c *Commit) []giteaStatus {
	all := model.Map(c.statuses, g.outsideStatus)
	for _, run := range c.runs {
		all = append(all, model.Map(run.jobs, g.jobStatus)...)
	}
	return filter(all, func(s giteaStatus) bool {
		return !slices.ContainsFunc(all, func(later giteaStatus) bool {
			return later.context == s.context && (later.at.After(s.at) || later.at.Equal(s.at) && later.id > s.id)
		})
	})
}
