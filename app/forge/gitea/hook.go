package gitea

import (
	"cmp"
	"net/http"
	"slices"

	"belfry/app/forge"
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

// hook is the payload of an event about a thread or a repository.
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
	ReviewedSHA       string     `json:"commit_id"`
	Review            struct {
		Type    string `json:"type"`
		Content string `json:"content"`
	} `json:"review"`
	Changes struct {
		Title, Body *forge.WireEdit
	} `json:"changes"`
}

// A translator gives the changes in a payload, and its action if it has one.
type translator func(payload []byte) (action string, changes []forge.Change, err error)

// The keys are those of X-Gitea-Event-Type. X-Gitea-Event is not used, since there
// pull_request_comment means a review.
var translators = map[string]translator{
	"issues":                       single(hook.threadChange),
	"issue_assign":                 single(hook.threadChange),
	"issue_label":                  single(hook.threadChange),
	"pull_request":                 single(hook.threadChange),
	"pull_request_assign":          single(hook.threadChange),
	"pull_request_label":           single(hook.threadChange),
	"pull_request_sync":            single(hook.threadChange),
	"pull_request_review_request":  single(hook.threadChange),
	"pull_request_review_approved": single(hook.threadChange),
	"pull_request_review_rejected": single(hook.threadChange),
	"pull_request_review_comment":  single(hook.threadChange),
	"issue_comment":                single(hook.commentChange),
	"pull_request_comment":         single(hook.commentChange),
	"release":                      single(hook.releaseChange),
	"repository":                   single(hook.repoChange),
	"push":                         translatePush,
	"status":                       translateStatus,
}

// Translate implements forge.Adapter.
func (Adapter) Translate(header http.Header, payload []byte) (forge.Delivery, error) {
	kind := headerValue(header, "Event-Type")
	delivery := forge.Delivery{ID: headerValue(header, "Delivery"), Event: kind, NeedsSync: kind == "repository"}
	if kind == "" {
		return delivery, model.Refuse(model.KindUnreadable, "the header X-Gitea-Event-Type is missing")
	}
	translate, used := translators[kind]
	if slices.Contains(runEvents, kind) {
		translate, used = translateRun, true
	}
	if !used {
		return delivery, forge.Decode(payload, &struct{}{})
	}
	action, changes, err := translate(payload)
	delivery.Event, delivery.Changes = forge.EventName(kind, action), changes
	return delivery, err
}

// single makes the translator of an event that is one change, made by the sender.
func single(describe func(hook) forge.Change) translator {
	return func(payload []byte) (string, []forge.Change, error) {
		var h hook
		if err := forge.Decode(payload, &h); err != nil {
			return "", nil, err
		}
		change := describe(h)
		change.Repo, change.Actor = h.Repository.repo(), h.Sender.person()
		if pull := h.PullRequest; pull != nil {
			change.AsksNoTeam = len(pull.RequestedTeams) == 0
		}
		return h.Action, []forge.Change{change}, nil
	}
}

func (h hook) releaseChange() forge.Change {
	actions := map[string]forge.Action{"published": forge.Opened, "updated": forge.Edited, "deleted": forge.ThreadDeleted}
	return forge.Change{Action: cmp.Or(actions[h.Action], forge.Seen), Thread: h.Release.thread()}
}

func (h hook) repoChange() forge.Change {
	if h.Action == "deleted" {
		return forge.Change{Action: forge.RepoDeleted}
	}
	return forge.Change{Action: forge.RepoSeen}
}
