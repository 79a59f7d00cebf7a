//go:build e2e

package relay

import (
	"encoding/json"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest/loopback"
	"belfry/e2e/rig"
)

// daemon is Debian's webhook daemon with one hook. A request that is signed with the secret
// runs a command, which notes the event and the ref, commit and label that it is about.
type daemon struct {
	*rig.Process
	t                  *testing.T
	program, dir, host string
}

// newDaemon starts nothing.
func newDaemon(t *testing.T, secret string) *daemon {
	t.Helper()
	d := &daemon{t: t, program: rig.WebhookDaemon(t), dir: t.TempDir(), host: loopback.FreeAddr(t)}
	from := func(source, name string) rig.JSON { return rig.JSON{"source": source, "name": name} }
	hooks, err := json.Marshal([]rig.JSON{{
		"id": "deploy", "execute-command": "/bin/sh", "command-working-directory": d.dir,
		"pass-arguments-to-command": []rig.JSON{
			from("string", "-c"), from("string", `echo "$@" >> runs`), from("string", "sh"),
			from("header", "X-Gitea-Event-Type"), from("payload", "ref"), from("payload", "after"), from("payload", "issue.labels.0.name"),
		},
		// Without this the daemon answers before the command has run.
		"include-command-output-in-response": true,
		"trigger-rule": rig.JSON{"match": rig.JSON{
			"type": "payload-hmac-sha256", "secret": secret, "parameter": from("header", "X-Gitea-Signature"),
		}},
		// Without this a request that breaks the rule can be answered with 200.
		"trigger-rule-mismatch-http-response-code": http.StatusForbidden,
	}})
	rig.Must(t, err)
	rig.Must(t, os.WriteFile(filepath.Join(d.dir, "hooks.json"), hooks, 0o600))
	rig.Must(t, os.WriteFile(filepath.Join(d.dir, "runs"), nil, 0o600))
	return d
}

func (d *daemon) hookURL() string { return "http://" + d.host + "/hooks/deploy" }

func (d *daemon) serve() {
	d.t.Helper()
	ip, port, err := net.SplitHostPort(d.host)
	rig.Must(d.t, err)
	d.Process = rig.Start(d.t, exec.Command(d.program, "-verbose", "-ip", ip, "-port", port, "-hooks", filepath.Join(d.dir, "hooks.json")))
	d.WaitHTTP("http://" + d.host)
}

// wantRuns checks every run of the command so far.
func (d *daemon) wantRuns(want []string) {
	d.t.Helper()
	runs, err := os.ReadFile(filepath.Join(d.dir, "runs"))
	rig.Must(d.t, err)
	var got []string
	for line := range strings.Lines(string(runs)) {
		got = append(got, strings.Join(strings.Fields(line), " "))
	}
	if !slices.Equal(got, want) {
		d.t.Fatalf("the command's runs:\nwant %q\ngot  %q", want, got)
	}
}
