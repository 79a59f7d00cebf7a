package forgetest

import (
	"net/http"
	"slices"

	"belfry/app/model"
)

// forgejo is Gitea, but for how it tells of checks: it sends no status, and sends a run once that has ended.
type forgejo struct{ gitea }

// BecomeForgejo turns a Gitea into a Forgejo.
func (f *Forge) BecomeForgejo() {
	defer f.lock()()
	f.dialect = forgejo{gitea{f}}
}

func (g gitea) isForgejo() bool {
	_, is := g.dialect.(forgejo)
	return is
}

func (g gitea) version() string {
	if g.isForgejo() {
		return "17.0.1+gitea-1.22.0"
	}
	return "1.25.5"
}

func (g forgejo) features() map[Feature]Way {
	features := g.gitea.features()
	features[Statuses], features[StartupFailures] = ByCatchUp, BothWays
	return features
}

func (g forgejo) newsWebhooks(r *Repo, n news) []webhook {
	switch n := n.(type) {
	case jobNews:
		return nil
	case runNews:
		if !n.state().Ended() {
			return nil
		}
		action := "failure"
		if n.state() == model.CheckSuccess {
			action = "success"
		}
		return []webhook{{"action_run_" + action, object{"action": action, "run": g.run(n.Run), "prior_status": "running"}}}
	default:
		return g.gitea.newsWebhooks(r, n)
	}
}

func (g forgejo) run(r *Run) object {
	cause := g.pushPayload(r.commit.push)
	if r.commit.pull != nil {
		cause = object{"pull_request": object{"head": object{"sha": r.commit.SHA}}}
	}
	run := object{
		"index_in_repo": r.id, "workflow_id": r.workflow + ".yml", "commit_sha": r.commit.SHA, "html_url": g.runURL(r),
		"trigger_event": g.trigger(r), "event_payload": encode(cause), "repository": g.repository(r.commit.repo),
		"status": "running", "created": r.createdAt, "updated": r.updatedAt, "stopped": "1970-01-01T00:00:00Z",
	}
	if r.state() == model.CheckWaiting {
		run["status"], run["need_approval"] = "blocked", true
	} else if r.state().Ended() {
		run["status"], run["stopped"] = r.state(), r.updatedAt
	}
	return run
}

func (g forgejo) runs(req *http.Request, r *Repo) any {
	if !g.isForgejo() {
		return NotFound
	}
	newestFirst := each(filter(r.runs(), func(run *Run) bool { return run.commit.SHA == req.FormValue("head_sha") }), g.run)
	slices.Reverse(newestFirst)
	return object{"total_count": len(newestFirst), "workflow_runs": newestFirst}
}

func (forgejo) eventHeader() string { return "X-Forgejo-Event-Type" }

func (forgejo) sign(header http.Header, body []byte, secret string) {
	header.Set("X-Forgejo-Signature", signature(body, secret))
}
