package payload

import (
	"encoding/json"
	"strings"

	"belfry/app/model"
)

type (
	pullDetails struct {
		HeadSHA *string `json:"head_sha"`
	}
	requestDetails struct {
		Reviewers []string `json:"reviewers"`
		Teams     []string `json:"teams"`
	}
	reviewDetails struct {
		ReviewID *int64        `json:"review_id"`
		Verdict  model.Verdict `json:"verdict"`
		ForgeURL *string       `json:"forge_url"`
	}
	commentDetails struct {
		CommentID *int64  `json:"comment_id"`
		ForgeURL  *string `json:"forge_url"`
	}
	releaseDetails struct {
		TagName string `json:"tag_name"`
	}
	assignmentDetails struct {
		Assignees []string `json:"assignees"`
	}
	checkDetails struct {
		Context   string  `json:"context"`
		SHA       string  `json:"sha"`
		TargetURL *string `json:"target_url"`
		Workflow  *string `json:"workflow"`
	}
	updateDetails struct {
		HeadSHA   string   `json:"head_sha"`
		Reviewers []string `json:"reviewers"`
	}
	dismissalDetails struct {
		Reviewer string `json:"reviewer"`
	}
	dequeueDetails struct {
		Reason *string `json:"reason"`
	}
	commitDetails struct {
		Branch    string  `json:"branch"`
		SHA       string  `json:"sha"`
		CommitURL *string `json:"commit_url"`
	}
	failingBranchDetails struct {
		commitDetails
		PullRequest *int64         `json:"pull_request"`
		Checks      []failingCheck `json:"checks"`
	}
	failingCheck struct {
		Context   string  `json:"context"`
		TargetURL *string `json:"target_url"`
	}
	deploymentDetails struct {
		Environment string `json:"environment"`
		requestDetails
	}
	pingDetails struct {
		HookID int64 `json:"hook_id"`
	}
)

func detailsOf(event model.Event) json.RawMessage {
	d := event.Details
	switch event.Kind {
	case model.PullOpened, model.PullMerged, model.PullClosed:
		return marshal(pullDetails{orNull(event.Thread.HeadSHA)})
	case model.ReviewRequested, model.PullReady:
		return marshal(requestDetails{list(d.Reviewers), list(d.Teams)})
	case model.ReviewSubmitted:
		return marshal(reviewDetails{orNull(d.ReviewID), d.Verdict, orNull(d.URL)})
	case model.CommentCreated:
		return marshal(commentDetails{orNull(d.CommentID), orNull(d.URL)})
	case model.ReleasePublished:
		return marshal(releaseDetails{event.Thread.Ref})
	case model.ThreadAssigned:
		return marshal(assignmentDetails{list(d.Assignees)})
	case model.CheckFailed:
		return marshal(checkDetails{d.Check, d.SHA, orNull(d.URL), orNull(d.Workflow)})
	case model.PullUpdated:
		return marshal(updateDetails{d.SHA, list(d.Reviewers)})
	case model.ReviewDismissed:
		return marshal(dismissalDetails{strings.Join(d.Reviewers, "")})
	case model.PullDequeued:
		return marshal(dequeueDetails{orNull(d.Cause)})
	case model.BranchFailed:
		checks := model.Map(d.Logs, func(log model.CheckLog) failingCheck { return failingCheck{log.Name, orNull(log.URL)} })
		return marshal(failingBranchDetails{commitDetails{event.Thread.Ref, d.SHA, orNull(d.URL)}, orNull(d.Pull), checks})
	case model.BranchFixed:
		return marshal(commitDetails{event.Thread.Ref, d.SHA, orNull(d.URL)})
	case model.DeploymentRequested:
		return marshal(deploymentDetails{event.Thread.Ref, requestDetails{list(d.Reviewers), list(d.Teams)}})
	default:
		return json.RawMessage("{}")
	}
}

// list is never nil, which JSON would write as null.
func list(names []string) []string { return append([]string{}, names...) }
