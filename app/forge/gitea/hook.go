package gitea

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/markdown"
	"belfry/app/model"
)

// Adapter reads the webhooks of Gitea and Forgejo.
type Adapter struct{}

func headerValue(header http.Header, name string) string {
	return cmp.Or(header.Get("X-Forgejo-"+name), header.Get("X-Gitea-"+name))
}

// Verify implements forge.Adapter. When the body is a form, Gitea signs the decoded payload.
func (Adapter) Verify(header http.Header, body []byte, secret string) ([]byte, error) {
	payload := forge.Payload(body)
	if !forge.Signed(payload, secret, headerValue(header, "Signature")) {
		return nil, forge.ErrSignature
	}
	return payload, nil
}

type hook struct {
	Action            string     `json:"action"`
	Repository        repository `json:"repository"`
	Sender            user       `json:"sender"`
	Issue             issue      `json:"issue"`
	PullRequest       *pull      `json:"pull_request"`
	IsPull            bool       `json:"is_pull"`
	Comment           comment    `json:"comment"`
	Release           release    `json:"release"`
	RequestedReviewer user       `json:"requested_reviewer"`
	Review            struct {
		Type    string `json:"type"`
		Content string `json:"content"`
	} `json:"review"`
	Changes struct {
		Title, Body *struct {
			From string `json:"from"`
		}
	} `json:"changes"`

	// A status has its fields at the top.
	SHA       string           `json:"sha"`
	Context   string           `json:"context"`
	State     model.CheckState `json:"state"`
	TargetURL string           `json:"target_url"`
	CreatedAt forge.Time       `json:"created_at"`
}

// The keys are those of X-Gitea-Event-Type. X-Gitea-Event is not used, since there
// pull_request_comment means a review.
var translators = map[string]func(hook) forge.Change{
	"issues":                       hook.threadChange,
	"issue_assign":                 hook.threadChange,
	"pull_request":                 hook.threadChange,
	"pull_request_assign":          hook.threadChange,
	"pull_request_sync":            hook.threadChange,
	"pull_request_review_request":  hook.threadChange,
	"pull_request_review_approved": hook.threadChange,
	"pull_request_review_rejected": hook.threadChange,
	"pull_request_review_comment":  hook.threadChange,
	"issue_comment":                hook.commentChange,
	"pull_request_comment":         hook.commentChange,
	"release":                      hook.releaseChange,
	"status":                       hook.statusChange,
	"repository":                   hook.repoChange,
	"push":                         hook.repoChange,
}

// Translate implements forge.Adapter.
func (Adapter) Translate(header http.Header, payload []byte) (forge.Delivery, error) {
	kind := headerValue(header, "Event-Type")
	delivery := forge.Delivery{ID: headerValue(header, "Delivery"), Event: kind, NeedsSync: kind == "repository"}
	if kind == "" {
		return delivery, model.Refuse(model.KindUnreadable, "the header X-Gitea-Event-Type is missing")
	}
	translate, used := translators[kind]
	if !used {
		return delivery, forge.Decode(payload, &struct{}{})
	}
	var h hook
	if err := forge.Decode(payload, &h); err != nil {
		return delivery, err
	}
	change := translate(h)
	change.Repo, change.Actor = h.Repository.repo(), h.Sender.person()
	if pull := h.PullRequest; pull != nil {
		change.AsksNoTeam = len(pull.RequestedTeams) == 0
	}
	delivery.Event, delivery.Changes = forge.EventName(kind, h.Action), []forge.Change{change}
	return delivery, nil
}

func (h hook) thread() forge.Thread {
	if h.PullRequest != nil {
		return h.PullRequest.thread()
	}
	thread := h.Issue.thread()
	if h.IsPull {
		thread.Kind = model.Pull
	}
	return thread
}

var verdicts = map[string]model.Verdict{
	"pull_request_review_approved": model.Approved,
	"pull_request_review_rejected": model.ChangesRequested,
}

func (h hook) threadChange() forge.Change {
	change := forge.Change{Action: forge.Seen, Thread: h.thread()}
	switch h.Action {
	case "opened":
		change.Action = forge.Opened
	case "closed":
		change.Action = forge.Closed
	case "reopened":
		change.Action = forge.Reopened
	case "deleted":
		change.Action = forge.ThreadDeleted
	case "assigned":
		change.Action = forge.Assigned
	case "review_requested":
		change.Action, change.People = forge.ReviewRequested, []forge.Person{h.RequestedReviewer.person()}
		// A team's request comes once for each member, who is then not among the reviewers.
		if h.PullRequest != nil && !slices.Contains(change.Thread.Reviewers, change.People[0]) {
			change.ViaTeams = forge.Map(h.PullRequest.RequestedTeams, team.team)
		}
	case "review_request_removed":
		change.Action, change.People = forge.ReviewWithdrawn, []forge.Person{h.RequestedReviewer.person()}
	case "reviewed":
		change.Action, change.Verdict = forge.Reviewed, cmp.Or(verdicts[h.Review.Type], model.Commented)
		change.Note.Mentions, change.NeedsCatchUp = markdown.Mentions(h.Review.Content), true // for its line comments
	case "edited":
		change.Action, change.PriorMentions = forge.Edited, h.priorMentions(change.Thread.Mentions)
		if h.PullRequest != nil && h.Changes.Title != nil && isDraftTitle(h.Changes.Title.From) && !change.Thread.IsDraft {
			change.Action = forge.Opened
		}
	}
	return change
}

// isDraftTitle knows Gitea's default prefixes for a draft. If a server uses another prefix,
// Belfry knows that a pull request was a draft from the flag in its earlier payloads.
func isDraftTitle(title string) bool {
	title = strings.ToUpper(title)
	return strings.HasPrefix(title, "WIP:") || strings.HasPrefix(title, "[WIP]")
}

func (h hook) priorMentions(current model.Mentions) model.Mentions {
	if h.Changes.Body == nil {
		return current
	}
	return markdown.Mentions(h.Changes.Body.From)
}

func (h hook) commentChange() forge.Change {
	change := forge.Change{Action: forge.Seen, Thread: h.thread(), Note: h.Comment.note()}
	switch h.Action {
	case "created":
		change.Action, change.At = forge.Commented, h.Comment.CreatedAt.Time
	case "edited":
		change.Action, change.At = forge.CommentEdited, h.Comment.UpdatedAt.Time
		change.PriorMentions = h.priorMentions(change.Note.Mentions)
	}
	return change
}

func (h hook) releaseChange() forge.Change {
	actions := map[string]forge.Action{"published": forge.Opened, "updated": forge.Edited, "deleted": forge.ThreadDeleted}
	return forge.Change{Action: cmp.Or(actions[h.Action], forge.Seen), Thread: h.Release.thread()}
}

func (h hook) statusChange() forge.Change {
	check := forge.Check{Name: cmp.Or(h.Context, "default"), SHA: h.SHA, State: model.CheckSuccess, URL: h.TargetURL}
	// A warning and a skipped check block nothing, and count as a success.
	if h.State == model.CheckPending || h.State == model.CheckFailure || h.State == model.CheckError {
		check.State = h.State
	}
	return forge.Change{Action: forge.Checked, Check: check, At: h.CreatedAt.Time}
}

func (h hook) repoChange() forge.Change {
	if h.Action == "deleted" {
		return forge.Change{Action: forge.RepoDeleted}
	}
	return forge.Change{Action: forge.RepoSeen}
}
