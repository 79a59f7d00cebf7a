//go:build e2e

package relay

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

// repository is one on a forge.
type repository struct {
	id          int64
	owner, name string
	ownerID     int64
}

var acmeAPI, acmeWeb = repository{1, "acme", "api", 5}, repository{2, "acme", "web", 5}

// awkward is a JSON string that would not come out the same if it were decoded and encoded again.
const awkward = `"caf\u00e9 or café 🔔 <b>100% & more<\/b> a+b=c"`

// payloadAbout puts the repository and alice before the fields, in a layout that no encoder would give.
func payloadAbout(kind model.ForgeKind, repo repository, fields string) string {
	about := `"repository": {"id": %d, "full_name": "%s/%s", "private": true, "owner": {"id": %[4]d, "login": %[2]q}}, "sender": {"id": 2, "login": "alice"}`
	if kind == model.GitLab {
		about = `"project": {"id": %d, "path_with_namespace": "%s/%s", "namespace_id": %d}, "user": {"id": 2, "username": "alice"}`
	}
	return " {\r\n\t" + fmt.Sprintf(about, repo.id, repo.owner, repo.name, repo.ownerID) + " ,\n" + fields + "}\n"
}

func signed(name string, request forgetest.Request) forgetest.Sample {
	header, body := request.Signed()
	if request.Kind == model.Gitea {
		header.Set("X-Gitea-Event", request.Event)
	}
	return forgetest.Sample{Name: name, Header: header, Body: body}
}

func pushTo(kind model.ForgeKind, repo repository) forgetest.Request {
	fields := `"ref": "refs/heads/main", "after": "0943cbc8867fa8be54e2f06a7a8181c045daf1cc", "commits": [{"message": ` + awkward + `}]`
	if kind == model.GitLab {
		fields += `, "object_kind": "push"`
	}
	return forgetest.Request{Kind: kind, Event: "push", Payload: payloadAbout(kind, repo, fields)}
}

// issueOpened is GitHub's webhook for a new issue.
func issueOpened(repo repository, number int) forgetest.Sample {
	return signed(fmt.Sprint("issue ", number), forgetest.Request{Kind: model.GitHub, Event: "issues", Payload: payloadAbout(model.GitHub, repo, fmt.Sprintf(
		`"action": "opened", "issue": {"number": %d, "title": %s, "state": "open", "user": {"id": 2, "login": "alice"}, "created_at": %[3]q, "updated_at": %[3]q}`,
		number, awkward, time.Now().UTC().Format(time.RFC3339)))})
}

// ownCases need no folder of samples. Every library parses them.
func ownCases(t *testing.T, kind model.ForgeKind) []forgetest.Sample {
	t.Helper()
	cases := []forgetest.Sample{signed("push", pushTo(kind, acmeAPI)), signed("push to another repository", pushTo(kind, acmeWeb))}
	add := func(name, event, fields string) {
		cases = append(cases, signed(name, forgetest.Request{Kind: kind, Event: event, Payload: payloadAbout(kind, acmeAPI, fields)}))
	}
	switch kind {
	case model.GitHub:
		add("label", "label", `"action": "created", "label": {"name": `+awkward+`}`)
		add("alert", "dependabot_alert", `"action": "created", "alert": {"number": 1}`)
		cases = append(cases, issueOpened(acmeAPI, 1))
	case model.GitLab:
		add("tag", "", `"object_kind": "tag_push", "ref": "refs/tags/v1.0.0"`)
		add("issue", "", `"object_kind": "issue", "object_attributes": {"iid": 1, "action": "open", "title": `+awkward+`}`)
		labelAsGitLab(t, cases)
	case model.Gitea:
		add("tag", "create", `"ref": "v1.0.0", "ref_type": "tag"`)
	}
	return cases
}

// labelAsGitLab adds X-Gitlab-Event, which GitLab always sends and forgetest leaves out.
func labelAsGitLab(t *testing.T, webhooks []forgetest.Sample) {
	t.Helper()
	labels := map[string]string{
		"push": "Push Hook", "tag_push": "Tag Push Hook", "issue": "Issue Hook", "note": "Note Hook", "merge_request": "Merge Request Hook", "pipeline": "Pipeline Hook",
	}
	for _, webhook := range webhooks {
		var payload struct {
			Kind string `json:"object_kind"`
		}
		rig.Must(t, json.Unmarshal(webhook.Body, &payload))
		if labels[payload.Kind] == "" {
			t.Fatalf("%s is of the kind %q, which needs a label here", webhook.Name, payload.Kind)
		}
		webhook.Header.Set("X-Gitlab-Event", labels[payload.Kind])
	}
}
