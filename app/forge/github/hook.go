package github

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/markdown"
	"belfry/app/model"
)

// Adapter reads GitHub's webhooks.
type Adapter struct{}

// Verify implements forge.Adapter. GitHub signs the raw body, a form too.
func (Adapter) Verify(header http.Header, body []byte, secret string) ([]byte, error) {
	signature, found := strings.CutPrefix(header.Get("X-Hub-Signature-256"), "sha256=")
	if !found || !forge.Signed(body, secret, signature) {
		return nil, forge.ErrSignature
	}
	return forge.Payload(body), nil
}

type hook struct {
	Action            string     `json:"action"`
	Repository        repository `json:"repository"`
	Sender            user       `json:"sender"`
	Issue             issue      `json:"issue"`
	PullRequest       *pull      `json:"pull_request"`
	Comment           comment    `json:"comment"`
	Review            review     `json:"review"`
	Release           release    `json:"release"`
	Assignee          user       `json:"assignee"`
	RequestedReviewer user       `json:"requested_reviewer"`
	RequestedTeam     *team      `json:"requested_team"`
	Changes           struct {
		Body *struct {
			From string `json:"from"`
		} `json:"body"`
		OldIssue *struct{} `json:"old_issue"`
	} `json:"changes"`
	checks
}

var translators = map[string]func(hook) forge.Change{
	"issues":                      hook.threadChange,
	"pull_request":                hook.threadChange,
	"issue_comment":               hook.commentChange,
	"pull_request_review":         hook.reviewChange,
	"pull_request_review_comment": hook.lineChange,
	"release":                     hook.releaseChange,
	"status":                      hook.statusChange,
	"check_run":                   hook.checkRunChange,
	"check_suite":                 hook.checkSuiteChange,
	"workflow_run":                hook.workflowRunChange,
	"repository":                  hook.repoChange,
	"public":                      hook.repoChange,
	"push":                        hook.repoChange,
	"ping":                        hook.repoChange,
}

var syncEvents = []string{"member", "membership", "organization", "team", "team_add", "repository", "public"}

// Translate implements forge.Adapter.
func (Adapter) Translate(header http.Header, payload []byte) (forge.Delivery, error) {
	kind := header.Get("X-GitHub-Event")
	delivery := forge.Delivery{ID: header.Get("X-GitHub-Delivery"), Event: kind, NeedsSync: slices.Contains(syncEvents, kind)}
	if kind == "" {
		return delivery, model.Refuse(model.KindUnreadable, "the header X-GitHub-Event is missing")
	}
	translate, used := translators[kind]
	if !used {
		return delivery, forge.Decode(payload, &struct{}{})
	}
	var h hook
	if err := forge.Decode(payload, &h); err != nil {
		return delivery, err
	}
	delivery.Event = forge.EventName(kind, h.Action)
	if change := translate(h); change.Action != "" {
		change.Repo, change.Actor = h.Repository.repo(), cmp.Or(h.Sender.person(), change.Actor)
		delivery.Changes = []forge.Change{change}
	}
	return delivery, nil
}

func (h hook) thread() forge.Thread {
	if h.PullRequest != nil {
		return h.PullRequest.thread()
	}
	return h.Issue.thread()
}

func (h hook) threadChange() forge.Change {
	change := forge.Change{Action: forge.Seen, Thread: h.thread()}
	switch h.Action {
	case "opened", "ready_for_review":
		if h.Changes.OldIssue == nil { // an issue moved here from another repository is not new
			change.Action, change.Actor = forge.Opened, change.Thread.Author
		}
	case "closed":
		change.Action = forge.Closed
	case "reopened":
		change.Action = forge.Reopened
	case "deleted", "transferred":
		change.Action = forge.ThreadDeleted
	case "edited":
		change.Action, change.PriorMentions = forge.Edited, h.priorMentions(change.Thread.Mentions)
	case "assigned":
		change.Action, change.People = forge.Assigned, []forge.Person{h.Assignee.person()}
	case "review_requested":
		change.Action = forge.ReviewRequested
		change.People, change.Teams = h.requested()
	case "review_request_removed":
		change.Action = forge.ReviewWithdrawn
		change.People, change.Teams = h.requested()
	}
	return change
}

func (h hook) requested() ([]forge.Person, []forge.Team) {
	if h.RequestedTeam != nil {
		return nil, []forge.Team{h.RequestedTeam.team()}
	}
	return []forge.Person{h.RequestedReviewer.person()}, nil
}

func (h hook) priorMentions(current model.Mentions) model.Mentions {
	if h.Changes.Body == nil {
		return current
	}
	return markdown.Mentions(h.Changes.Body.From)
}

func (h hook) commentChange() forge.Change {
	change := forge.Change{Action: forge.Seen, Thread: h.thread(), Actor: h.Comment.User.person(), Note: h.Comment.note()}
	switch h.Action {
	case "created":
		change.Action, change.At = forge.Commented, h.Comment.CreatedAt.Time
	case "edited":
		change.Action, change.At = forge.CommentEdited, h.Comment.UpdatedAt.Time
		change.PriorMentions = h.priorMentions(change.Note.Mentions)
	}
	return change
}

// Every line comment belongs to a review, which comes as an event of its own.
func (h hook) lineChange() forge.Change {
	change := h.commentChange()
	if change.Action != forge.Seen {
		change.Action = forge.LineCommented
	}
	return change
}

func (h hook) reviewChange() forge.Change {
	change := forge.Change{Action: forge.Seen, Thread: h.thread(), Actor: h.Review.User.person(), Note: h.Review.note()}
	switch {
	case h.Action == "submitted" && h.Review.verdict() != "":
		change.Action, change.Verdict, change.At = forge.Reviewed, h.Review.verdict(), h.Review.SubmittedAt.Time
	case h.Action == "edited":
		change.Action, change.PriorMentions = forge.CommentEdited, h.priorMentions(change.Note.Mentions)
	}
	return change
}

func (h hook) releaseChange() forge.Change {
	actions := map[string]forge.Action{"published": forge.Opened, "deleted": forge.ThreadDeleted}
	thread := h.Release.thread()
	return forge.Change{Action: cmp.Or(actions[h.Action], forge.Seen), Thread: thread, Actor: thread.Author}
}

func (h hook) repoChange() forge.Change {
	switch {
	case h.Repository.ID == 0: // an organization's ping
		return forge.Change{}
	case h.Action == "deleted":
		return forge.Change{Action: forge.RepoDeleted}
	default:
		return forge.Change{Action: forge.RepoSeen}
	}
}
