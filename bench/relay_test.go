//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

func (b belfrySide) addRelay(r *receiver, isOrdered bool) {
	b.API.Post("/api/repos/acme@corp/api/hooks", rig.JSON{"url": r.URL, "content_type": "forge", "ordered": isOrdered})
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

func (b belfrySide) sendHook(hook forgetest.Request) error {
	header, body := hook.Signed()
	return b.postHook("corp", header, bytes.NewReader(body), http.StatusOK)
}

func TestRelay(t *testing.T) {
	const size = 20 << 10
	r := healthyReceiver(t)
	b := startBelfry(t, nil, r)
	b.fill()
	b.addForge("corp")
	b.addRelay(r, false)
	bare := openDatabase(t, filepath.Join(t.TempDir(), "bare.db"))
	bare.do("CREATE TABLE bodies (body BLOB)")

	// Belfry itself follows the default branch, in the same transaction.
	for _, branch := range []string{"feature", "main"} {
		timeOf := func(pass func(http.Header, []byte)) func() time.Duration {
			var id int
			return func() time.Duration {
				id++
				header, body := forgePush(branch, id, size).Signed()
				time.Sleep(20 * time.Millisecond) // so that the last one's bookkeeping is over
				return r.until(t, 1, func() { pass(header, body) })
			}
		}
		relayed, base := alternate(201, timeOf(func(header http.Header, body []byte) {
			rig.Must(t, b.postHook("corp", header, bytes.NewReader(body), http.StatusOK))
		}), timeOf(func(_ http.Header, body []byte) {
			bare.do("INSERT INTO bodies VALUES (?)", body)
			answer, err := http.Post(r.URL, "application/json", bytes.NewReader(body))
			rig.Must(t, err)
			rig.Must(t, answer.Body.Close())
		}))
		reportCost("a push of 20 KB to `"+branch+"`, through a relay", relayed, "a bare durable write and POST", base, 3)
	}
}

func TestRelayBacklog(t *testing.T) {
	const count = 5000
	drain := func(isOrdered bool) time.Duration {
		r := hangingReceiver(t)
		b := startBelfry(t, map[string]string{"BELFRY_WEBHOOK_TIMEOUT": "10m"}, r)
		b.addForge("corp")
		b.addRelay(r, isOrdered)
		repeat(t, count, 8, func(i int) error { return b.sendHook(forgePush("main", i+1, 20<<10)) })
		return r.until(t, count, r.open)
	}
	reportAside("5,000 waiting pushes of 20 KB drained by one ordered relay", drain(true), "not ordered", drain(false))
}

func TestRelayLargeBodies(t *testing.T) {
	const count, relays = 16, 10
	r := healthyReceiver(t)
	b := startBelfry(t, nil, r)
	b.addForge("corp")
	for range relays {
		b.addRelay(r, false)
	}
	filler := strings.Repeat("sample ", 25_000_000/7)
	took := r.until(t, count*relays, func() {
		repeat(t, count, count, func(i int) error { return b.sendHook(forgeComment(1+i, "A sample comment.", filler)) })
	})
	b.reportMemory("16 webhooks of 25 MB at once, each through 10 relays", "all arrived in "+span(took))
}
