package gitlab

import (
	"cmp"
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// deployment has its approval rules only when it is read by itself, and only on a paid plan.
type deployment struct {
	ID          int64      `json:"id"`
	Status      string     `json:"status"`
	Ref         string     `json:"ref"`
	User        user       `json:"user"`
	CreatedAt   forge.Time `json:"created_at"`
	UpdatedAt   forge.Time `json:"updated_at"`
	Environment struct {
		Name string `json:"name"`
	} `json:"environment"`
	Job struct {
		URL    string `json:"web_url"`
		Commit commit `json:"commit"`
	} `json:"deployable"`
	Summary struct {
		Rules []approvalRule `json:"rules"`
	} `json:"approval_summary"`
}

// approvalRule names one user, one group or one role.
type approvalRule struct {
	UserID      int64      `json:"user_id"`
	GroupID     int64      `json:"group_id"`
	Level       int        `json:"access_level"`
	Inheritance int        `json:"group_inheritance_type"` // 1 if the group's inherited members count
	Required    int        `json:"required_approvals"`
	Approvals   []approval `json:"deployment_approvals"`
}

type approval struct {
	User      user       `json:"user"`
	CreatedAt forge.Time `json:"created_at"`
}

func (r approvalRule) isMet() bool { return len(r.Approvals) >= r.Required }

// blockedDeployments lists those that wait for an approval, or for someone to start their job.
// Nothing ends the second kind, so a project may have thousands, and only the latest are listed.
func (a *API) blockedDeployments(ctx context.Context, repo forge.Repo) ([]deployment, error) {
	return firstPage[deployment](ctx, a, rest.Path("/projects/%d/deployments?status=blocked&order_by=id&sort=desc", repo.ID), 100)
}

func (a *API) deployment(ctx context.Context, repo forge.Repo, id int64) (deployment, error) {
	return rest.Get[deployment](ctx, a.client, rest.Path("/projects/%d/deployments/%d", repo.ID, id))
}

func (a *API) deployments(ctx context.Context, repo forge.Repo) ([]forge.Change, error) {
	blocked, err := a.blockedDeployments(ctx, repo)
	if err != nil {
		return nil, err
	}
	var changes []forge.Change
	needsNoApproval := map[string]bool{} // The rules are the environment's.
	for _, listed := range blocked {
		if needsNoApproval[listed.Environment.Name] {
			continue
		}
		d, err := a.deployment(ctx, repo, listed.ID)
		if err != nil {
			return nil, err
		}
		if len(d.Summary.Rules) == 0 {
			needsNoApproval[listed.Environment.Name] = true
			continue
		}
		change, err := a.deploymentChange(ctx, repo, d)
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func (a *API) deploymentChanges(ctx context.Context, repo forge.Repo, id int64) ([]forge.Change, error) {
	d, err := a.deployment(ctx, repo, id)
	if err != nil {
		return nil, err
	}
	change, err := a.deploymentChange(ctx, repo, d)
	return []forge.Change{change}, err
}

func (a *API) deploymentChange(ctx context.Context, repo forge.Repo, d deployment) (forge.Change, error) {
	change := forge.Change{Action: forge.Seen, Repo: repo, Actor: d.User.person(), Thread: forge.Thread{
		Kind: model.Deployment, Number: d.ID, Ref: d.Environment.Name, Title: cmp.Or(d.Job.Commit.title(), d.Ref), State: model.Closed,
		URL: cmp.Or(d.Job.URL, repo.URL+"/-/environments"), Author: d.User.person(),
		CreatedAt: d.CreatedAt.Time, UpdatedAt: cmp.Or(d.UpdatedAt.Time, d.CreatedAt.Time),
	}}
	for _, rule := range d.Summary.Rules {
		for _, given := range rule.Approvals { // An approval does not change the deployment's own date.
			change.Thread.UpdatedAt = max(change.Thread.UpdatedAt, given.CreatedAt.Time)
		}
		if d.Status != "blocked" || rule.isMet() {
			continue
		}
		approvers, err := a.approvers(ctx, repo, rule)
		if err != nil {
			return change, err
		}
		change.Action, change.Thread.State = forge.ReviewRequested, model.Open
		for _, p := range approvers {
			if !slices.Contains(change.People, p) && !slices.ContainsFunc(rule.Approvals, func(given approval) bool { return given.User.ID == p.ID }) {
				change.People = append(change.People, p)
			}
		}
	}
	return change, nil
}

// approvers gives a group's members, and not the group as a team: it may be
// outside the organization, and a team also has the members that it inherits.
func (a *API) approvers(ctx context.Context, repo forge.Repo, rule approvalRule) ([]forge.Person, error) {
	path := rest.Path("/projects/%d/members/all", repo.ID)
	if rule.GroupID != 0 {
		path = rest.Path("/groups/%d/members", rule.GroupID)
		if rule.Inheritance == 1 {
			path += "/all"
		}
	}
	members, err := a.members(ctx, path)
	if err != nil {
		return nil, rest.UnlessUnavailable(err)
	}
	return forge.Map(slices.DeleteFunc(members, func(m member) bool {
		switch {
		case rule.GroupID != 0:
			return false
		case rule.UserID != 0:
			return m.ID != rule.UserID
		default:
			return m.Level < rule.Level
		}
	}), member.person), nil
}
