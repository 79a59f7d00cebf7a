package github

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"belfry/app/forge"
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

// hook has the fields of every event that is used. Each payload fills a few of them.
type hook struct {
	Action     string     `json:"action"`
	Repository repository `json:"repository"`
	Sender     user       `json:"sender"`
	Release    release    `json:"release"`
	Alert      alert      `json:"alert"`
	threadFields
	checkFields
	pushFields
	deploymentFields
}

var translators = map[string]func(hook) []forge.Change{
	"issues":                      single(hook.threadChange),
	"pull_request":                single(hook.threadChange),
	"discussion":                  single(hook.discussionChange),
	"issue_comment":               single(hook.commentChange),
	"discussion_comment":          single(hook.commentChange),
	"commit_comment":              single(hook.commitCommentChange),
	"pull_request_review":         single(hook.reviewChange),
	"pull_request_review_comment": single(hook.lineChange),
	"release":                     single(hook.releaseChange),
	"status":                      hook.statusChanges,
	"check_run":                   hook.checkRunChanges,
	"check_suite":                 hook.checkSuiteChanges,
	"workflow_run":                hook.workflowRunChanges,
	"dependabot_alert":            single(dependabot.change),
	"code_scanning_alert":         single(codeScanning.change),
	"secret_scanning_alert":       single(secretScanning.change),
	"deployment_review":           hook.deploymentReviewChanges,
	"deployment_status":           single(hook.deploymentStatusChange),
	"push":                        single(hook.pushChange),
	"repository":                  single(hook.repoChange),
	"public":                      single(hook.repoChange),
	"ping":                        single(hook.repoChange),
}

// single adapts a translator that gives one change, or the zero Change for none.
func single(translate func(hook) forge.Change) func(hook) []forge.Change {
	return func(h hook) []forge.Change {
		if change := translate(h); change.Action != "" {
			return []forge.Change{change}
		}
		return nil
	}
}

var syncEvents = []string{"member", "membership", "organization", "team", "team_add", "repository", "public"}

// Translate implements forge.Adapter.
func (Adapter) Translate(header http.Header, payload []byte) (forge.Delivery, error) {
	kind := header.Get("X-GitHub-Event")
	delivery := forge.Delivery{ID: header.Get("X-GitHub-Delivery"), Event: kind, NeedsSync: slices.Contains(syncEvents, kind)}
	if kind == "" {
		return delivery, model.Refuse(model.KindUnreadable, "the header X-GitHub-Event is missing")
	}
	if delivery.NeedsSync {
		if err := readAccessChange(kind, payload, &delivery); err != nil {
			return delivery, err
		}
	}
	translate, used := translators[kind]
	if !used {
		return delivery, forge.Decode(payload, &struct{}{})
	}
	h, err := decodeHook(kind, payload)
	if err != nil {
		return delivery, err
	}
	delivery.Event = forge.EventName(kind, h.Action)
	delivery.Changes = translate(h)
	return delivery, nil
}

func decodeHook(kind string, payload []byte) (hook, error) {
	if kind != "deployment_review" {
		var h hook
		err := forge.Decode(payload, &h)
		return h, err
	}
	// Here alone, comment is text. The outer field hides the other one.
	var review struct {
		hook
		Comment string `json:"comment"`
	}
	err := forge.Decode(payload, &review)
	return review.hook, err
}

// change is something that the sender did in the payload's repository.
func (h hook) change(action forge.Action, thread forge.Thread) forge.Change {
	return forge.Change{Action: action, Repo: h.Repository.repo(), Thread: thread, Actor: h.Sender.person()}
}

func (h hook) releaseChange() forge.Change {
	actions := map[string]forge.Action{"published": forge.Opened, "deleted": forge.ThreadDeleted}
	change := h.change(cmp.Or(actions[h.Action], forge.Seen), h.Release.thread())
	change.Actor = cmp.Or(change.Actor, change.Thread.Author)
	return change
}

func (h hook) repoChange() forge.Change {
	switch {
	case h.Repository.ID == 0: // an organization's ping
		return forge.Change{}
	case h.Action == "deleted":
		return h.change(forge.RepoDeleted, forge.Thread{})
	default:
		return h.change(forge.RepoSeen, forge.Thread{})
	}
}
