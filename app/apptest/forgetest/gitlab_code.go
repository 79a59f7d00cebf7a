package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"belfry/app/model"
)

func (g gitLab) codeRoutes() {
	f := g.Forge
	handle(f, gitLabProject+"/repository/branches/{sha}", f.findCommit, func(r *http.Request, c *Commit) any {
		return object{"name": r.PathValue("sha"), "commit": g.commit(c)}
	})
	handle(f, gitLabProject+"/repository/commits", f.findRepo, func(_ *http.Request, r *Repo) any {
		return newestPage(each(r.commits(), g.commit))
	})
	handle(f, gitLabProject+"/repository/commits/{sha}", f.findCommit, func(_ *http.Request, c *Commit) any { return g.commit(c) })
	handle(f, gitLabProject+"/repository/commits/{sha}/discussions", f.findCommit, func(_ *http.Request, c *Commit) any {
		return each(c.comments, func(comment *commitComment) object { return object{"notes": []object{g.commitNote(comment)}} })
	})
	handle(f, gitLabProject+"/events", f.findRepo, g.events)
	handle(f, gitLabProject+"/pipelines", f.findRepo, func(req *http.Request, r *Repo) any {
		return newestPage(each(filter(r.runs(), func(run *Run) bool {
			return run.commit.SHA == req.FormValue("sha") && g.pipelineRef(run) == req.FormValue("ref")
		}), g.listedPipeline))
	})
	findRun := func(r *http.Request) *Run {
		if repo := f.findRepo(r); repo != nil {
			return first(repo.runs(), func(run *Run) bool { return isID(r, "run", run.id) })
		}
		return nil
	}
	handle(f, gitLabProject+"/pipelines/{run}", findRun, func(_ *http.Request, run *Run) any { return g.pipeline(run) })
	handle(f, gitLabProject+"/pipelines/{run}/jobs", findRun, func(_ *http.Request, run *Run) any { return each(run.jobs, g.job) })
}

// newestPage is a list, newest first, for a caller that reads only its first page.
func newestPage(oldestFirst []object) unpaged {
	slices.Reverse(oldestFirst)
	return oldestFirst
}

func (g gitLab) events(req *http.Request, r *Repo) any {
	if req.FormValue("action") == "pushed" {
		return newestPage(each(r.pushes, func(p *push) object {
			data := object{"ref_type": "branch", "ref": p.branch, "commit_from": nil, "commit_to": p.commit.SHA}
			if p.before != noSHA {
				data["commit_from"] = p.before
			}
			return object{"action_name": "pushed to", "author": g.account(p.pusher), "created_at": p.at, "push_data": data}
		}))
	}
	after, _ := time.Parse(time.DateOnly, req.FormValue("after"))
	var comments []*commitComment
	for _, c := range r.commits() {
		comments = append(comments, filter(c.comments, func(comment *commitComment) bool { return !comment.at.Before(after.AddDate(0, 0, 1)) })...)
	}
	return each(comments, func(c *commitComment) object {
		return object{"action_name": "commented on", "target_type": "Note", "target_title": c.commit.title, "created_at": c.at, "note": g.commitNote(c)}
	})
}

func (g gitLab) commitNote(c *commitComment) object {
	return with(g.note(c.event, c.body), object{"noteable_type": "Commit", "noteable_id": nil})
}

func (gitLab) commitURL(c *Commit) string { return c.repo.url() + "/-/commit/" + c.SHA }

func (g gitLab) commit(c *Commit) object {
	return object{"id": c.SHA, "title": c.title, "message": c.title + "\n", "web_url": g.commitURL(c), "committed_date": c.push.at}
}

func (g gitLab) hookCommit(c *Commit) object {
	return object{"id": c.SHA, "title": c.title, "message": c.title + "\n", "url": g.commitURL(c), "timestamp": c.push.at}
}

func (g gitLab) pushWebhook(p *push) object {
	repo := p.commit.repo
	return object{
		"object_kind": "push", "event_name": "push", "ref": "refs/heads/" + p.branch, "before": p.before, "after": p.commit.SHA,
		"user_id": g.id(p.pusher), "user_username": p.pusher, "project_id": repo.ID, "project": g.hookProject(repo),
		"commits": []object{g.hookCommit(p.commit)},
	}
}

var gitLabStatuses = map[model.CheckState]string{
	model.CheckPending: "running", model.CheckWaiting: "manual", model.CheckSuccess: "success", model.CheckNeutral: "success",
	model.CheckFailure: "failed", model.CheckError: "failed", model.CheckCancelled: "canceled", model.CheckSkipped: "skipped",
}

func (gitLab) pipelineRef(r *Run) string {
	if pull := r.commit.pull; pull != nil {
		return fmt.Sprint("refs/merge-requests/", pull.Number, "/head")
	}
	return r.commit.push.branch
}

func (g gitLab) listedPipeline(r *Run) object {
	return object{
		"id": r.id, "project_id": r.commit.repo.ID, "sha": r.commit.SHA, "ref": g.pipelineRef(r), "status": gitLabStatuses[r.state()],
		"source":     map[bool]string{true: "merge_request_event", false: "push"}[r.commit.pull != nil],
		"created_at": r.createdAt, "updated_at": r.updatedAt, "web_url": fmt.Sprint(r.commit.repo.url(), "/-/pipelines/", r.id),
	}
}

func (g gitLab) pipeline(r *Run) object {
	pipeline := with(g.listedPipeline(r), object{"tag": false, "before_sha": r.commit.push.before, "finished_at": nil})
	if r.state().Ended() {
		pipeline["finished_at"] = r.updatedAt
	} else if len(r.retried) > 0 { // A retry does not clear it.
		pipeline["finished_at"] = r.retried[len(r.retried)-1].updatedAt
	}
	return pipeline
}

// headPipeline stays that of an earlier head until the present one has its own.
func (g gitLab) headPipeline(t *Thread) object {
	runs := filter(t.repo.runs(), func(r *Run) bool { return r.commit.pull == t })
	if len(runs) == 0 {
		return object{"head_pipeline": nil}
	}
	return object{"head_pipeline": g.pipeline(runs[len(runs)-1])}
}

func (gitLab) job(j *job) object {
	job := object{
		"id": j.id, "name": j.name, "status": gitLabStatuses[j.state], "allow_failure": false,
		"created_at": j.startedAt, "started_at": j.startedAt, "finished_at": nil,
	}
	if j.state.Ended() {
		job["finished_at"] = j.updatedAt
	}
	return job
}

func (g gitLab) pipelineWebhook(r *Run) object {
	pipeline := g.pipeline(r)
	pipeline = with(pipeline, object{"ref": r.commit.push.branch, "url": pipeline["web_url"], "variables": []object{{"key": "KEY", "value": LeakedSecret}}})
	for _, onlyInAPI := range []string{"web_url", "project_id", "updated_at"} {
		delete(pipeline, onlyInAPI)
	}
	body := object{
		"object_kind": "pipeline", "object_attributes": pipeline, "merge_request": nil, "user": g.account(r.commit.push.pusher),
		"project": g.hookProject(r.commit.repo), "commit": g.hookCommit(r.commit), "builds": each(r.jobs, g.job),
	}
	if pull := r.commit.pull; pull != nil {
		body["merge_request"] = object{"iid": pull.Number, "source_branch": pull.branch, "target_project_id": pull.repo.ID}
	}
	return body
}
