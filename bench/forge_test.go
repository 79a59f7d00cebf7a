//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

// addForge connects a GitHub that has no token, and so is only heard.
func (b belfrySide) addForge(name string) {
	b.API.Post("/api/admin/connections", rig.JSON{"name": name, "kind": "github", "secret": forgetest.Secret})
}

// forgeComment is GitHub's webhook for a comment in acme/api. Belfry does not read the padding.
func forgeComment(issue, id int, text, padding string) forgetest.Request {
	now := time.Now().UTC().Format(time.RFC3339)
	return forgetest.Request{Kind: model.GitHub, Event: "issue_comment", Payload: fmt.Sprintf(`{"action":"created","padding":"%[4]s",
"repository":{"id":1,"full_name":"acme/api","owner":{"id":5,"login":"acme"}},"sender":{"id":2,"login":"alice"},
"issue":{"number":%[5]d,"title":"A sample issue","state":"open","user":{"id":2,"login":"alice"},"created_at":%[2]q,"updated_at":%[2]q},
"comment":{"id":%[1]d,"body":"%[3]s","created_at":%[2]q,"updated_at":%[2]q}}`, id, now, text, padding, issue)}
}

// forgePush is GitHub's webhook for a push, with as many commits as make up the size.
func forgePush(branch string, id, size int) forgetest.Request {
	sha := func(n int) string { return fmt.Sprintf("%040x", n) }
	commit := fmt.Sprintf(`{"id":%[1]q,"tree_id":%[1]q,"distinct":true,"message":"Refresh expired tokens\n\nA sample commit of an ordinary length.",
"timestamp":%[2]q,"url":"https://github.com/acme/api/commit/%[1]s","author":{"name":"Alice Sample","email":"alice@example.com","username":"alice"},
"committer":{"name":"Alice Sample","email":"alice@example.com","username":"alice"},"added":["auth/refresh.go"],"removed":[],"modified":["auth/token.go","README.md"]}`,
		sha(id+1), time.Now().UTC().Format(time.RFC3339))
	return forgetest.Request{Kind: model.GitHub, Event: "push", Payload: fmt.Sprintf(`{"ref":"refs/heads/%[5]s","before":%[1]q,"after":%[2]q,"sender":{"id":2,"login":"alice"},
"repository":{"id":1,"full_name":"acme/api","default_branch":"main","owner":{"id":5,"login":"acme"}},"head_commit":%[3]s,"commits":[%[4]s%[3]s]}`,
		sha(id), sha(id+1), commit, strings.Repeat(commit+",", size/(len(commit)+1)-2), branch)}
}

// signHook signs at once, and gives the sending.
func signHook(url string, hook forgetest.Request) (send func() error) {
	header, body := hook.Signed()
	return func() error { return post(url, header, bytes.NewReader(body), http.StatusOK) }
}

func (b belfrySide) signHook(connection string, hook forgetest.Request) (send func() error) {
	return signHook(b.URL+"/hooks/"+connection, hook)
}

// sendHook sends a webhook to the connection corp.
func (b belfrySide) sendHook(hook forgetest.Request) error { return b.signHook("corp", hook)() }
