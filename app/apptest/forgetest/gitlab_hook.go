package forgetest

import (
	"fmt"
	"net/http"
	"slices"
)

// SetFreePlan puts a GitLab group on the free plan, or back on a paid one. The free plan takes a group's hooks and never runs them.
func (o *Org) SetFreePlan(isFree bool) {
	defer o.f.lock()()
	o.isFree = isFree
}

// RefuseLocalHooks refuses new hooks as a GitLab does that may not send to the local network.
func (f *Forge) RefuseLocalHooks() {
	defer f.lock()()
	f.refusesLocalHooks = true
}

// covers tells whether a hook is run for a webhook. A project's is run only for that project.
func (h *hook) covers(w webhook) bool {
	if h.project == "" {
		return !h.org.isFree
	}
	project, _ := w.body["project"].(object)
	return fmt.Sprint(project["id"]) == h.project
}

func (g gitLab) groupDetails(o *Org) object {
	if o.isFree {
		return g.group(o)
	}
	return with(g.group(o), object{"ip_restriction_ranges": nil})
}

func (g gitLab) groupProjects(r *http.Request, o *Org) any {
	repos := o.repos()
	if r.FormValue("order_by") == "last_activity_at" {
		lastPush := func(repo *Repo) *push { return repo.pushes[len(repo.pushes)-1] }
		slices.SortStableFunc(repos, func(a, b *Repo) int { return lastPush(b).at.Compare(lastPush(a).at) })
	}
	return each(repos, g.project)
}
