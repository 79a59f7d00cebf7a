package forgetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

func (g gitLab) otherRoutes() {
	f := g.Forge
	handle(f, gitLabProject+"/releases", f.findRepo, func(_ *http.Request, r *Repo) any {
		return newestPage(each(r.releases, func(r *release) object {
			return object{"tag_name": r.tag, "name": r.title, "author": g.account(r.author), "created_at": r.at, "_links": object{"self": g.releaseURL(r)}}
		}))
	})
	handle(f, gitLabProject+"/deployments", f.findRepo, func(req *http.Request, r *Repo) any {
		return newestPage(filter(each(r.deployments, g.deployment), func(d object) bool { return d["status"] == req.FormValue("status") }))
	})
	handle(f, gitLabProject+"/deployments/{n}", f.findRepo, func(req *http.Request, r *Repo) any {
		d := first(r.deployments, func(d *Deployment) bool { return isID(req, "n", d.id) })
		if d == nil {
			return NotFound
		}
		// The environment's one rule names a group that has the deployment's id, and holds its reviewers.
		rule := object{"group_id": d.id, "required_approvals": 1, "deployment_approvals": []object{}}
		if d.approver != "" {
			rule["deployment_approvals"] = []object{{"user": g.account(d.approver), "status": "approved", "created_at": d.updatedAt}}
		}
		return with(g.deployment(d), object{"approval_summary": object{"rules": []object{rule}}})
	})
	handle(f, "GET /api/v4/groups/{team}/members", f.itself, func(req *http.Request, _ *Forge) any {
		for _, r := range f.repos {
			if d := first(r.deployments, func(d *Deployment) bool { return isID(req, "team", d.id) }); d != nil {
				return each(d.reviewers, func(login string) object { return g.member(login, Member) })
			}
		}
		return NotFound
	})
	handle(f, "POST /api/graphql", f.itself, g.graphQL)
}

type gitLabQuery struct {
	Query     string
	Variables struct {
		Project, Tag, IID string
		IIDs              []string
	}
}

func (g gitLab) graphQL(req *http.Request, _ *Forge) any {
	var body gitLabQuery
	if err := json.NewDecoder(req.Body).Decode(&body); err != nil {
		g.t.Errorf("%s: %v", req.URL, err)
	}
	r := first(g.shownRepos(), func(r *Repo) bool { return r.fullName() == body.Variables.Project })
	if strings.Contains(body.Query, "mergeRequestRequestChanges(") {
		return g.requestChanges(g.callerLogin(req), g.mergeRequest(r, body.Variables.IID))
	}
	return object{"data": object{"project": g.query(r, body)}}
}

// query answers a GraphQL query by the field of the project that it asks for.
func (g gitLab) query(r *Repo, body gitLabQuery) object {
	switch {
	case r == nil:
	case strings.Contains(body.Query, "release("):
		if found := first(r.releases, func(r *release) bool { return r.tag == body.Variables.Tag }); found != nil {
			return object{"release": object{"id": fmt.Sprint("gid://gitlab/Release/", found.id)}}
		}
	case strings.Contains(body.Query, "mergeRequest("):
		if t := g.mergeRequest(r, body.Variables.IID); t != nil {
			return object{"mergeRequest": g.diffStats(t)}
		}
		return object{"mergeRequest": nil}
	case strings.Contains(body.Query, "mergeRequests("):
		pulls := filter(r.threads, func(t *Thread) bool { return slices.Contains(body.Variables.IIDs, strconv.FormatInt(t.Number, 10)) })
		return object{"mergeRequests": object{"nodes": each(pulls, func(t *Thread) object {
			return object{
				"iid":              strconv.FormatInt(t.Number, 10),
				"diffStatsSummary": object{"fileCount": t.size().Files, "additions": t.size().Additions, "deletions": t.size().Deletions},
			}
		})}}
	case strings.Contains(body.Query, "vulnerabilities("):
		// The query gives the fields the names that they have in a webhook.
		return object{"vulnerabilities": object{"nodes": newestPage(each(r.alerts, func(a *Alert) object { return g.vulnerability(a, strings.ToUpper) }))}}
	}
	return nil
}

func (gitLab) releaseURL(r *release) string { return r.commit.repo.url() + "/-/releases/" + r.tag }

func (gitLab) jobURL(d *Deployment) string {
	return fmt.Sprint(d.commit.repo.url(), "/-/jobs/", d.runID)
}

func (g gitLab) deployment(d *Deployment) object {
	return object{
		"id": d.id, "status": map[bool]string{true: "blocked", false: "running"}[d.approver == ""], "ref": DefaultBranch, "sha": d.commit.SHA,
		"user": g.account(d.creator), "created_at": d.createdAt, "updated_at": d.updatedAt, "environment": object{"name": d.environment},
		"deployable": object{"id": d.runID, "web_url": g.jobURL(d), "commit": g.commit(d.commit)},
	}
}

func (g gitLab) deploymentWebhooks(d *Deployment) (sent []webhook) {
	for _, status := range map[bool][]string{true: {"blocked"}, false: {"approved", "running"}}[d.approver == ""] {
		sent = append(sent, webhook{"Deployment Hook", object{
			"object_kind": "deployment", "status": status, "status_changed_at": d.updatedAt, "deployment_id": d.id, "deployable_url": g.jobURL(d),
			"environment": d.environment, "project": g.hookProject(d.commit.repo), "user": g.account(d.creator), "commit_title": d.commit.title,
		}})
	}
	return sent
}

// vulnerability spells its enumerations in lower case for a webhook, and in upper case for GraphQL.
func (gitLab) vulnerability(a *Alert, spell func(string) string) object {
	return object{
		"url": fmt.Sprint(a.repo.url(), "/-/security/vulnerabilities/", a.id), "title": a.title, "created_at": a.createdAt, "updated_at": a.updatedAt,
		"state":       spell(map[bool]string{true: "detected", false: "dismissed"}[a.dismisser == ""]),
		"report_type": spell(map[Feature]string{DependencyAlerts: "dependency_scanning", CodeAlerts: "sast", SecretAlerts: "secret_detection"}[a.kind]),
	}
}

func (g gitLab) newsWebhooks(repo *Repo, n news) []webhook {
	switch n := n.(type) {
	case *push:
		return []webhook{{"Push Hook", g.pushWebhook(n)}}
	case runNews:
		return []webhook{{"Pipeline Hook", g.pipelineWebhook(n.Run)}}
	case *commitComment:
		return []webhook{{"Note Hook", g.noteWebhook(repo, n.event, g.commitURL(n.commit), object{"commit": g.hookCommit(n.commit)})}}
	case *release:
		return []webhook{{"Release Hook", object{
			"object_kind": "release", "action": "create", "id": n.id, "tag": n.tag, "name": n.title,
			"url": g.releaseURL(n), "created_at": n.at, "project": g.hookProject(repo),
		}}}
	case *Deployment:
		return g.deploymentWebhooks(n)
	case *Alert:
		return []webhook{{"Vulnerability Hook", object{"object_kind": "vulnerability", "object_attributes": with(
			g.vulnerability(n, strings.ToLower), object{"project_id": repo.ID, "location": object{"file": "config.yml", "match": LeakedSecret}},
		)}}}
	case repoDeletion:
		return []webhook{{"Project Hook", object{"event_name": "project_destroy", "project_id": repo.ID, "path_with_namespace": repo.fullName()}}}
	default: // Belfry does not subscribe to the events of jobs.
		return nil
	}
}
