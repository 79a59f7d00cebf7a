package gitlab

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

type approvals struct {
	By []struct {
		User user `json:"user"`
	} `json:"approved_by"`
}

func (a approvals) include(p forge.Person) bool {
	for _, approval := range a.By {
		if approval.User.ID == p.ID {
			return true
		}
	}
	return false
}

// approve is refused with 409 if the head has moved.
func (c correspondent) approve(ctx context.Context, repo forge.Repo, pull forge.Thread) (http.Header, error) {
	path := threadPath(repo, model.Pull, pull.Number)
	request := struct {
		SHA string `json:"sha"`
	}{pull.HeadSHA}
	var given approvals
	header, err := c.api.client.Write(ctx, path+"/approve", request, &given)
	switch {
	case rest.Is(err, rest.BadToken):
		return nil, c.explainRefusal(ctx, path, pull)
	case err == nil && given.By == nil:
		return nil, rest.Unconfirmed(path + "/approve")
	default:
		return header, err
	}
}

// explainRefusal finds out why an approval got a bare 401, which is GitLab's answer to every one that it does not allow.
// The token is at fault only if it cannot read either.
func (c correspondent) explainRefusal(ctx context.Context, mergePath string, pull forge.Thread) error {
	given, err := rest.Get[approvals](ctx, c.api.client, mergePath+"/approvals")
	reason := "you may not approve this merge request, or its project asks for your password with each approval"
	switch {
	case rest.Is(err, rest.BadToken):
		return err
	case given.include(c.me):
		reason = "you have approved this merge request already"
	case pull.State == model.Merged:
		reason = "this merge request is merged already"
	case pull.Author.ID == c.me.ID:
		reason = "you may not approve your own merge request"
	}
	return rest.Refuse(rest.Rejected, "POST "+mergePath+"/approve", reason)
}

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
	header, err := c.api.graphQL.Write(ctx, "", graphRequest{requestChangesMutation, mergeVariables(repo, pull)}, &answer)
	switch result := answer.Data.Result; {
	case err != nil:
		return nil, err
	case len(answer.Errors) > 0:
		return nil, c.mutationError(answer.Errors[0])
	case result == nil:
		return nil, rest.Unconfirmed("/api/graphql")
	case len(result.Errors) > 0:
		return nil, c.failedMidway(strings.Join(result.Errors, "; "))
	default:
		return header, nil
	}
}

func (c correspondent) mutationError(e graphError) error {
	switch {
	case e.isMisfit():
		return rest.Refuse(rest.Inapplicable, graphCall, "this version of GitLab has no API for asking for changes; send a comment, or ask for them on GitLab")
	case strings.Contains(e.Message, notPermitted):
		return rest.Refuse(rest.Forbidden, graphCall, c.api.graphQL.Quote(e.Message))
	default:
		return c.failedMidway(e.Message)
	}
}

func (c correspondent) failedMidway(message string) error {
	reason := c.api.graphQL.Quote(message)
	return &rest.Error{Fault: rest.Broken, Call: graphCall, Detail: reason, Reason: reason, IsInDoubt: true}
}
