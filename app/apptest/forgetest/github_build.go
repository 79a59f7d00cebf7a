package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"belfry/app/model"
)

func (g gitHub) buildRoutes() {
	f := g.Forge
	handle(f, gitHubRepo+"/branches/{sha}", f.findCommit, func(r *http.Request, c *Commit) any {
		return object{"name": r.PathValue("sha"), "commit": g.commit(c)}
	})
	handle(f, gitHubRepo+"/activity", f.findRepo, func(req *http.Request, r *Repo) any {
		branch := strings.TrimPrefix(req.FormValue("ref"), "refs/heads/")
		return each(filter(backwards(r.pushes), func(p *push) bool { return p.branch == branch }), func(p *push) object {
			return object{"id": p.id, "ref": "refs/heads/" + branch, "before": p.before, "after": p.commit.SHA, "timestamp": p.at, "actor": g.user(p.pusher)}
		})
	})
	f.mux.HandleFunc(gitHubRepo+"/commits/{sha}/status", g.combinedStatus)
	handleKeyed(f, gitHubRepo+"/commits/{sha}/check-runs", "check_runs", f.findCommit, func(_ *http.Request, c *Commit) (jobs []object) {
		for _, run := range backwards(c.runs) {
			jobs = append(jobs, each(run.jobs, g.checkRun)...)
		}
		return jobs
	})
	handleKeyed(f, gitHubRepo+"/actions/runs", "workflow_runs", f.findRepo, func(req *http.Request, r *Repo) []object {
		return filter(g.allRuns(r), func(run object) bool {
			fits := func(key string) bool { return req.FormValue(key) == "" || run[key] == req.FormValue(key) }
			isAmongCommits := run["event"] != deploymentTrigger
			return fits("head_sha") && fits("status") && (isAmongCommits || req.FormValue("head_sha") == "")
		})
	})
	handle(f, gitHubRepo+"/actions/runs/{run}", f.findRepo, func(req *http.Request, r *Repo) any {
		for _, run := range g.allRuns(r) {
			if fmt.Sprint(run["id"]) == req.PathValue("run") {
				return run
			}
		}
		return NotFound
	})
}

func (g gitHub) combinedStatus(w http.ResponseWriter, r *http.Request) {
	c := g.findCommit(r)
	if c == nil {
		g.fail(w, NotFound)
		return
	}
	statuses, state := c.latestStatuses(), model.CheckSuccess
	has := func(states ...model.CheckState) bool {
		return slices.ContainsFunc(statuses, func(s *status) bool { return slices.Contains(states, s.state) })
	}
	if has(model.CheckFailure, model.CheckError) {
		state = model.CheckFailure
	} else if len(statuses) == 0 || has(model.CheckPending) {
		state = model.CheckPending
	}
	shown := realPage(g.Forge, w.Header(), r, statuses, g.sizeOfPage(r))
	g.write(w, object{"state": state, "sha": c.SHA, "repository": g.briefRepository(c.repo), "total_count": len(statuses), "statuses": each(shown, g.status)})
}

func (g gitHub) allRuns(r *Repo) []object {
	return append(each(backwards(r.runs()), g.workflowRun), each(r.deployments, g.deploymentRun)...)
}

func (g gitHub) commit(c *Commit) object {
	author := with(g.gitUser(c.push.pusher), object{"date": c.push.at})
	return object{
		"sha": c.SHA, "html_url": c.url(), "author": g.user(c.push.pusher), "committer": g.user(c.push.pusher),
		"commit": object{"message": c.title + "\n\nMore about it.", "author": author, "committer": author},
	}
}

func (g gitHub) headCommit(c *Commit) object {
	author := g.gitUser(c.push.pusher)
	return object{"id": c.SHA, "message": c.title + "\n\nMore about it.", "timestamp": c.push.at, "author": author, "committer": author}
}

func (g gitHub) pushWebhooks(p *push) []webhook {
	return []webhook{g.sent("push", "", p.pusher, object{
		"ref": "refs/heads/" + p.branch, "before": p.before, "after": p.commit.SHA, "head_commit": g.headCommit(p.commit),
		"repository": with(g.repository(p.commit.repo), object{"pushed_at": p.at.Unix()}),
	})}
}

func (gitHub) status(s *status) object {
	return object{"id": s.id, "context": s.name, "state": s.state, "target_url": s.url(), "created_at": s.at, "updated_at": s.at}
}

func (g gitHub) statusWebhooks(s *status) []webhook {
	branch := s.commit.push.branch
	return []webhook{g.sent("status", "", StatusPoster, with(g.status(s), object{
		"sha": s.commit.SHA, "commit": g.commit(s.commit),
		"branches": []object{{"name": branch, "commit": object{"sha": s.commit.repo.headOf(branch).SHA}}},
	}))}
}

func (gitHub) progress(state model.CheckState) object {
	switch state {
	case model.CheckPending:
		return object{"status": "in_progress", "conclusion": nil}
	case model.CheckWaiting:
		return object{"status": "waiting", "conclusion": nil}
	case model.CheckError:
		return object{"status": "completed", "conclusion": "timed_out"}
	default:
		return object{"status": "completed", "conclusion": state}
	}
}

func (g gitHub) runProgress(r *Run) object {
	if r.failedAtStartup() {
		return object{"status": "completed", "conclusion": "startup_failure"}
	}
	return g.progress(r.state())
}

func (g gitHub) actionsApp() object {
	return with(longAgo(), object{
		"id": 1, "slug": "github-actions", "name": "GitHub Actions", "html_url": g.URL + "/apps/github-actions",
		"owner": g.owner(&Org{ID: 1, name: "github"}), "permissions": object{}, "events": []string{},
	})
}

func (gitHub) runURL(r *Repo, id int64) string { return fmt.Sprint(r.url(), "/actions/runs/", id) }

func (g gitHub) checkRun(j *job) object {
	run := with(g.progress(j.state), object{
		"id": j.id, "name": j.name, "head_sha": j.run.commit.SHA, "app": g.actionsApp(), "check_suite": object{"id": j.run.id},
		"html_url": fmt.Sprint(g.runURL(j.run.commit.repo, j.run.id), "/job/", j.id), "started_at": j.startedAt, "completed_at": nil,
	})
	if j.state.Ended() {
		run["completed_at"] = j.updatedAt
	}
	return run
}

func (g gitHub) checkSuite(r *Run) object {
	return with(g.runProgress(r), object{
		"id": r.id, "head_sha": r.commit.SHA, "head_branch": r.commit.push.branch, "before": r.commit.push.before, "after": r.commit.SHA,
		"app": g.actionsApp(), "created_at": r.createdAt, "updated_at": r.updatedAt,
	})
}

func (g gitHub) workflowRun(r *Run) object {
	c, trigger := r.commit, "push"
	if c.pull != nil {
		trigger = "pull_request"
	}
	return with(g.runProgress(r), g.headOfRun(c), object{
		"id": r.id, "check_suite_id": r.id, "workflow_id": r.workflowID, "run_attempt": r.attempt, "event": trigger,
		"name": r.workflow, "display_title": c.title, "path": ".github/workflows/" + r.workflow + ".yml", "html_url": g.runURL(c.repo, r.id),
		"actor": g.user(c.push.pusher), "triggering_actor": g.user(r.actor),
		"created_at": r.createdAt, "run_started_at": r.startedAt, "updated_at": r.updatedAt,
	})
}

func (g gitHub) headOfRun(c *Commit) object {
	repo := g.briefRepository(c.repo)
	return object{"head_sha": c.SHA, "head_branch": c.push.branch, "head_commit": g.headCommit(c), "head_repository": repo, "repository": repo}
}

func (g gitHub) jobWebhooks(j *job) []webhook {
	action := "created"
	if j.state.Ended() {
		action = "completed"
	}
	return []webhook{g.sent("check_run", action, j.run.actor, object{"check_run": with(g.checkRun(j), object{"check_suite": g.checkSuite(j.run)})})}
}

func (g gitHub) runWebhooks(r *Run) []webhook {
	run := g.workflowRun(r)
	if !r.state().Ended() {
		return []webhook{g.sent("workflow_run", "in_progress", r.actor, object{"workflow_run": run})}
	}
	return []webhook{
		g.sent("check_suite", "completed", r.actor, object{"check_suite": g.checkSuite(r)}),
		g.sent("workflow_run", "completed", r.actor, object{"workflow_run": run}),
	}
}
