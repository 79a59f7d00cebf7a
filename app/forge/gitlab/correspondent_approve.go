package gitlab

import (
	"context"
	"net/http"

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
	header, err := c.client.Write(ctx, path+"/approve", request, &given)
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
	given, err := rest.Get[approvals](ctx, c.client, mergePath+"/approvals")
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
