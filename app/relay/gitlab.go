package relay

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"belfry/app/model"
)

var gitlab = Forge{
	Kind: model.GitLab, Events: gitlabEvents, Read: readGitLab, Sign: signGitLab, Ping: pingGitLab,
	headers: gitlabHeaders, prefixes: []string{"x-gitlab-"}, spellings: gitlabSpellings, examples: "push, merge_request and note",
}

var gitlabHeaders = slices.Concat(contentHeaders, []string{
	"X-Gitlab-Event", "X-Gitlab-Event-UUID", "X-Gitlab-Webhook-UUID", "X-Gitlab-Instance", "Idempotency-Key",
})

// gitlabSpellings come from object_kind, X-Gitlab-Event, the API's fields and the checkboxes.
var gitlabSpellings = map[string]model.EventKind{
	"build": "job", "tag": "tag_push", "issues": "issue", "confidential_issues": "confidential_issue", "confidential_work_item": "confidential_issue",
	"merge_requests": "merge_request", "releases": "release", "comments": "note", "confidential_comments": "confidential_note",
	"resource_access_token": "access_token", "resource_deploy_token": "deploy_token",
}

// gitlabBot matches the accounts behind access tokens.
var gitlabBot = regexp.MustCompile(`^(project|group)_\d+_bot`)

func readGitLab(header http.Header, payload []byte) (Event, error) {
	var p gitlabPayload
	if err := decode(payload, &p); err != nil {
		return Event{}, err
	}
	labelled := normalName(header.Get("X-Gitlab-Event"), gitlabSpellings)
	e := Event{
		Name: cmp.Or(p.name(), labelled), Action: cmp.Or(p.Attributes.Action, p.Action, p.Attributes.Status, p.BuildStatus, p.Status),
		Header: pick(header, gitlabHeaders), DeliveryID: cmp.Or(header.Get("Webhook-Id"), header.Get("Idempotency-Key")),
		Repo: p.repo(), Actor: Named{p.User.ID, p.User.Username},
	}
	if e.Name == "" {
		return Event{}, model.Refuse(model.KindUnreadable, "the body has no object_kind, and the header X-Gitlab-Event is missing")
	}
	if p.Kind == "" {
		e.Action = cmp.Or(e.Action, p.EventName)
	}
	// A member event has only the last segment of its group's path. It gets no owner, since a subgroup could pass for another organization.
	e.Owner.Name = firstSegment(cmp.Or(e.Repo.Name, p.Group.FullPath, p.FullPath))
	p.describeSubject(&e)
	e.IsBot = gitlabBot.MatchString(e.Actor.Name)

	e.Restricted = cmp.Or(p.confidentiality(e.Name), restriction(labelled), restriction(normalName(p.EventType, gitlabSpellings)), restriction(e.Name))
	switch {
	case e.Restricted != "" && (e.Name == "issue" || e.Name == "work_item"):
		e.Name, e.Restricted = "confidential_issue", "confidential_issue"
	case e.Restricted != "" && e.Name == "note":
		e.Name, e.Restricted = "confidential_note", "confidential_note"
	case e.Name == "work_item":
		e.Aliases = []model.EventKind{"issue"}
	}
	e = e.bounded()
	if labelled == "" {
		e.Header.Set("X-Gitlab-Event", gitlabLabel(e.Name))
	}
	return e, nil
}

// gitlabLabel is an event's X-Gitlab-Event.
func gitlabLabel(name model.EventKind) string {
	switch string(name) {
	case "work_item":
		name = "issue"
	case "access_token", "deploy_token":
		name = "resource_" + name
	case "repository_update":
		name = "system"
	}
	words := strings.Fields(strings.ReplaceAll(string(name), "_", " "))
	for i, word := range words {
		letters := []rune(word)
		words[i] = strings.ToUpper(string(letters[0])) + string(letters[1:])
	}
	return strings.Join(append(words, "Hook"), " ")
}

func signGitLab(_ Request, secret string) http.Header { return http.Header{"X-Gitlab-Token": {secret}} }
