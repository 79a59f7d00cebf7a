package gitlab

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

const requestChangesMutation = `mutation($project: ID!, $iid: String!) {
	mergeRequestRequestChanges(input: {projectPath: $project, iid: $iid}) { errors }
}`

// notPermitted is part of GraphQL's error for a person or a token that may not do something.
const notPermitted = "you don't have permission"

// requestChanges cannot name a head. For someone who is not a reviewer GitLab records
// the request and then reports a failure, so they are refused before anything is sent.
func (c correspondent) requestChanges(ctx context.Context, repo forge.Repo, pull forge.Thread) (http.Header, error) {
	if !slices.ContainsFunc(pull.Reviewers, func(p forge.Person) bool { return p.ID == c.me.ID }) {
		return nil, rest.Refuse(rest.Rejected, graphCall, "only a reviewer of this merge request can ask for changes; add yourself as one first")
	}
	var answer struct {
		Data struct {
			Result *struct {
				Errors []string `json:"errors"`
			} `json:"mergeRequestRequestChanges"`
		} `json:"data"`
		Errors []graphError `json:"errors"`
	}
	header, err := c.graphQL.Write(ctx, "", graphRequest{requestChangesMutation, mergeVariables(repo, pull)}, &answer)
	switch result := answer.Data.Result; {
	case err != nil:
		return nil, err
	case len(answer.Errors) > 0 && answer.Errors[0].isMisfit():
		return c.requestChangesByNote(ctx, repo, pull)
	case len(answer.Errors) > 0 && strings.Contains(answer.Errors[0].Message, notPermitted):
		return nil, rest.Refuse(rest.Forbidden, graphCall, "you may not ask for changes in this project, or your token lacks the scope "+fullScope)
	case len(answer.Errors) > 0:
		return nil, c.failedMidway(answer.Errors[0].Message)
	case result == nil:
		return nil, rest.Unconfirmed("/api/graphql")
	case len(result.Errors) > 0:
		return nil, c.failedMidway(strings.Join(result.Errors, "; "))
	default:
		return header, nil
	}
}

func (c correspondent) failedMidway(message string) error {
	reason := c.graphQL.Quote(message)
	return &rest.Error{Fault: rest.Broken, Call: graphCall, Detail: reason, Reason: reason, IsInDoubt: true}
}

// submitReview asks for changes on a GitLab whose API cannot. It also publishes the person's draft notes.
const submitReview = "/submit_review requested_changes"

// requestChangesByNote reads the outcome afterwards, since the quick action reports success whatever became of the verdict.
func (c correspondent) requestChangesByNote(ctx context.Context, repo forge.Repo, pull forge.Thread) (http.Header, error) {
	path := threadPath(repo, model.Pull, pull.Number)
	if err := c.checkSubmitReview(ctx, path); err != nil {
		return nil, err
	}
	header, err := c.client.Write(ctx, path+"/notes", noteRequest{Body: submitReview}, nil)
	if err != nil {
		return nil, err
	}
	type reviewer struct {
		User  user   `json:"user"`
		State string `json:"state"`
	}
	reviewers, err := rest.List[reviewer](ctx, c.client, path+"/reviewers")
	if err != nil {
		return nil, rest.Unconfirmed(path + "/notes")
	}
	if !slices.ContainsFunc(reviewers, func(r reviewer) bool {
		return r.User.ID == c.me.ID && reviewerVerdicts[r.State] == model.ChangesRequested
	}) {
		return nil, rest.Refuse(rest.Forbidden, "POST "+path+"/notes", "you may not ask for changes in this project")
	}
	return header, nil
}

// checkSubmitReview refuses where the quick action would give no verdict, or would publish drafts unseen.
func (c correspondent) checkSubmitReview(ctx context.Context, mergePath string) error {
	call := "POST " + mergePath + "/notes"
	server, err := rest.Get[struct {
		Version string `json:"version"`
	}](ctx, c.client, "/version")
	if err != nil {
		return err
	}
	var major, minor int
	_, _ = fmt.Sscanf(server.Version, "%d.%d", &major, &minor) // A version without numbers counts as old.
	if slices.Compare([]int{major, minor}, []int{17, 3}) < 0 {
		return rest.Refuse(rest.Inapplicable, call, "asking for changes from Belfry needs GitLab 17.3 or later; send a comment instead")
	}
	drafts, err := rest.Get[[]struct{}](ctx, c.client, mergePath+"/draft_notes")
	if len(drafts) > 0 {
		return forge.RefuseForDrafts(call)
	}
	return err
}
