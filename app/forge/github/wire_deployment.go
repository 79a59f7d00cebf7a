package github

import (
	"cmp"
	"hash/crc32"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
)

// A deployment's number is its run's id followed by a hash of its environment's name, which is all
// that webhooks and the API both know it by. This size keeps it among the numbers that JSON holds exactly.
const environmentHashes = 1 << 15

func deploymentNumber(run int64, environment string) int64 {
	if run <= 0 {
		return 0
	}
	return run*environmentHashes + int64(crc32.ChecksumIEEE([]byte(strings.ToLower(environment)))%environmentHashes)
}

func runOfDeployment(number int64) int64 { return number / environmentHashes }

// deployment is the thread about a run's deployment to an environment.
func (r workflowRun) deployment(environment string, state model.State, at model.Time) forge.Thread {
	return forge.Thread{
		Kind: model.Deployment, Number: deploymentNumber(r.ID, environment), Ref: environment, Title: cmp.Or(r.Title, r.Name),
		State: state, URL: r.HTMLURL, Author: r.Actor.person(), CreatedAt: r.CreatedAt.Time, UpdatedAt: at,
	}
}

// approver is a person or a team that may approve a deployment.
type approver struct {
	Type     string `json:"type"`
	Reviewer struct {
		user
		Slug string `json:"slug"`
		Name string `json:"name"`
	} `json:"reviewer"`
}

func approvalRequest(repo forge.Repo, deployment forge.Thread, approvers []approver) forge.Change {
	change := forge.Change{Action: forge.ReviewRequested, Repo: repo, Thread: deployment}
	for _, a := range approvers {
		if a.Type == "Team" {
			change.Teams = append(change.Teams, team{ID: a.Reviewer.ID, Slug: a.Reviewer.Slug, Name: a.Reviewer.Name}.team())
		} else {
			change.People = append(change.People, a.Reviewer.person())
		}
	}
	return change
}
