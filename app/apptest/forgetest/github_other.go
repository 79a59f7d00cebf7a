package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

var gitHubAlerts = map[Feature]struct{ event, path, closing, closedAt string }{
	DependencyAlerts: {"dependabot_alert", "dependabot", "dismissed", "dismissed_at"},
	CodeAlerts:       {"code_scanning_alert", "code-scanning", "closed_by_user", "dismissed_at"},
	SecretAlerts:     {"secret_scanning_alert", "secret-scanning", "resolved", "resolved_at"},
}

func (g gitHub) otherRoutes() {
	f := g.Forge
	handle(f, gitHubRepo+"/releases", f.findRepo, func(_ *http.Request, r *Repo) any { return each(backwards(r.releases), g.release) })
	handle(f, gitHubRepo+"/releases/{id}", f.findRepo, func(req *http.Request, r *Repo) any {
		if found := first(r.releases, func(r *release) bool { return isID(req, "id", r.id) }); found != nil {
			return g.release(found)
		}
		return NotFound
	})
	handle(f, gitHubRepo+"/commits/{sha}", f.findCommit, func(_ *http.Request, c *Commit) any { return g.commit(c) })
	for kind, names := range gitHubAlerts {
		f.mux.HandleFunc(gitHubRepo+"/"+names.path+"/alerts", func(w http.ResponseWriter, r *http.Request) { g.listAlerts(w, r, kind) })
	}
	handle(f, gitHubRepo+"/actions/runs/{run}/pending_deployments", f.findRepo, func(req *http.Request, r *Repo) any {
		waiting := filter(r.deployments, func(d *Deployment) bool { return isID(req, "run", d.runID) && d.approver == "" })
		return unpaged(each(waiting, func(d *Deployment) object {
			reviewers := each(d.reviewers, func(login string) object { return object{"type": "User", "reviewer": g.user(login)} })
			return object{"environment": object{"name": d.environment}, "wait_timer": 0, "reviewers": reviewers}
		}))
	})
	handle(f, gitHubRepo+"/commits", f.findRepo, func(req *http.Request, r *Repo) any {
		if c := first(r.commits(), func(c *Commit) bool { return strings.HasPrefix(c.SHA, req.FormValue("sha")) }); c != nil {
			return unpaged{g.commit(c)}
		}
		return NotFound
	})
	handle(f, gitHubRepo+"/commits/{sha}/comments", f.findCommit, func(_ *http.Request, c *Commit) any { return each(c.comments, g.commitComment) })
	f.mux.HandleFunc(gitHubRepo+"/comments", g.listCommitComments)
}

// listCommitComments links to its last page too, as all of GitHub's numbered lists do.
func (g gitHub) listCommitComments(w http.ResponseWriter, r *http.Request) {
	repo := g.findRepo(r)
	if repo == nil {
		g.fail(w, NotFound)
		return
	}
	var comments []*commitComment
	for _, c := range repo.commits() {
		comments = append(comments, c.comments...)
	}
	slices.SortFunc(comments, func(a, b *commitComment) int { return int(a.id - b.id) })
	g.write(w, each(realPage(g.Forge, w.Header(), r, comments, g.sizeOfPage(r)), g.commitComment))
}

func (g gitHub) sizeOfPage(r *http.Request) int {
	if g.hasRealPages {
		return g.realPageSize(r)
	}
	return pageSize
}

// listAlerts pages Dependabot's alerts by a cursor, and the others by number.
func (g gitHub) listAlerts(w http.ResponseWriter, r *http.Request, kind Feature) {
	repo, query := g.findRepo(r), r.URL.Query()
	if repo == nil {
		g.fail(w, NotFound)
		return
	}
	alerts := backwards(repo.alertsOf(kind))
	if query.Get("sort") == "updated" {
		slices.SortStableFunc(alerts, func(a, b *Alert) int { return b.updatedAt.Compare(a.updatedAt) })
	}
	if kind != DependencyAlerts {
		g.page(w, r, each(alerts, g.alert))
		return
	}
	start, _ := strconv.Atoi(query.Get("after"))
	end := min(start+g.sizeOfPage(r), len(alerts))
	if end < len(alerts) {
		query.Set("after", strconv.Itoa(end))
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, g.URL, r.URL.EscapedPath(), query.Encode()))
	}
	g.write(w, each(alerts[min(start, end):end], g.alert))
}

func (g gitHub) commitComment(c *commitComment) object {
	return with(g.comment(c.event), object{"commit_id": c.commit.SHA, "path": nil, "line": nil, "html_url": fmt.Sprint(c.commit.url(), "#commitcomment-", c.id)})
}

// alert has the secret even if the request asks to hide it, as an Enterprise Server's may.
func (gitHub) alert(a *Alert) object {
	names := gitHubAlerts[a.kind]
	alert := object{
		"number": a.Number, "state": "open", "created_at": a.createdAt, "updated_at": a.updatedAt, names.closedAt: nil,
		"html_url": fmt.Sprint(a.repo.url(), "/security/", names.path, "/", a.Number),
	}
	if a.dismisser != "" {
		alert["state"], alert[names.closedAt] = strings.TrimSuffix(names.closedAt, "_at"), a.updatedAt
	}
	return with(alert, map[Feature]object{
		DependencyAlerts: {
			"dependency": object{"package": object{"name": "left-pad"}}, "fixed_at": nil,
			"security_advisory": object{"summary": a.title, "severity": "high", "published_at": a.createdAt, "updated_at": a.createdAt},
		},
		CodeAlerts:   {"rule": object{"id": "go/sample", "description": a.title, "severity": "error", "security_severity_level": "high"}},
		SecretAlerts: {"secret_type": "sample_token", "secret_type_display_name": a.title, "secret": LeakedSecret},
	}[a.kind])
}

func (g gitHub) alertWebhooks(a *Alert) []webhook {
	names, fields := gitHubAlerts[a.kind], object{"alert": g.alert(a)}
	if a.dismisser != "" {
		return []webhook{g.sent(names.event, names.closing, a.dismisser, fields)}
	}
	if a.kind == CodeAlerts {
		fields["ref"] = "refs/heads/" + DefaultBranch
	}
	return []webhook{g.sent(names.event, "created", "github", fields)}
}

const deploymentTrigger = "workflow_dispatch"

func (g gitHub) deploymentRun(d *Deployment) object {
	run := with(g.headOfRun(d.commit), object{
		"path": ".github/workflows/deploy.yml", "conclusion": nil,
		"id": d.runID, "check_suite_id": d.runID, "name": "Deploy", "display_title": d.commit.title, "event": deploymentTrigger, "status": "waiting",
		"html_url": g.runURL(d.commit.repo, d.runID), "actor": g.user(d.creator), "created_at": d.createdAt, "updated_at": d.updatedAt,
	})
	if d.approver != "" {
		run["status"] = "in_progress"
	}
	return run
}

// An organization's hook cannot have deployment_review, which would name the reviewers.
func (g gitHub) deploymentWebhooks(d *Deployment) []webhook {
	state := "waiting"
	if d.approver != "" {
		state = "queued"
	}
	return []webhook{g.sent("deployment_status", "created", d.creator, object{
		"deployment":        object{"id": d.id, "sha": d.commit.SHA, "environment": d.environment},
		"deployment_status": object{"state": state, "environment": d.environment, "created_at": d.updatedAt},
		"workflow_run":      g.deploymentRun(d),
	})}
}
