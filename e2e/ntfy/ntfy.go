// Package ntfy runs a real ntfy server on loopback, on which every topic needs an access token.
package ntfy

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"belfry/app/apptest/loopback"
	"belfry/e2e/rig"
)

const user = "sample"

// Ntfy is a running server with one account. The end of the test removes it.
type Ntfy struct {
	// Host is the entry for CHAT_ALLOWED_HOSTS.
	Host string

	t       testing.TB
	dir     string
	process *rig.Process
	reader  rig.Client // has a token of its own, so that it still reads after another is revoked
}

// Start runs a server whose account may use the topics, and no others.
func Start(t testing.TB, topics ...string) *Ntfy {
	t.Helper()
	n := &Ntfy{Host: loopback.FreeAddr(t), t: t, dir: t.TempDir()}
	config, err := json.Marshal(rig.JSON{ // JSON is YAML too.
		"listen-http": n.Host, "base-url": n.url(""), "web-root": "disable",
		"cache-file": filepath.Join(n.dir, "cache.db"), "auth-file": filepath.Join(n.dir, "auth.db"), "auth-default-access": "deny-all",
		// With this folder a message that is too long becomes an attachment, as on ntfy.sh.
		"attachment-cache-dir": filepath.Join(n.dir, "attachments"),
		// A test polls far more often than a visitor may.
		"visitor-request-limit-exempt-hosts": "127.0.0.1",
	})
	rig.Must(t, err)
	rig.Must(t, os.WriteFile(filepath.Join(n.dir, "server.yml"), config, 0o600))
	n.Serve()
	rig.Output(t, n.command("user", "add", user))
	for _, topic := range topics {
		rig.Output(t, n.command("access", user, topic, "read-write"))
	}
	n.reader = rig.NewClient(t, n.url(""), n.NewToken())
	return n
}

func (n *Ntfy) command(args ...string) *exec.Cmd {
	cmd := exec.Command(rig.Ntfy(n.t), args...)
	cmd.Env = []string{"HOME=" + n.dir, "NTFY_CONFIG_FILE=" + filepath.Join(n.dir, "server.yml"), "NTFY_PASSWORD=a sample password"}
	return cmd
}

func (n *Ntfy) url(path string) string { return "http://" + n.Host + path }

// TopicURL is what a person gives Belfry.
func (n *Ntfy) TopicURL(topic string) string { return n.url("/" + topic) }

// Serve starts a stopped server again, on the same port and with the messages that it had.
func (n *Ntfy) Serve() {
	n.t.Helper()
	n.process = rig.Start(n.t, n.command("serve"))
	n.process.WaitHTTP(n.url("/v1/health"))
}

// Stop stops the server with SIGTERM.
func (n *Ntfy) Stop() {
	n.t.Helper()
	n.process.Stop()
}

var tokenPattern = regexp.MustCompile(`tk_\w+`)

// NewToken makes an access token.
func (n *Ntfy) NewToken() string {
	n.t.Helper()
	out, err := n.command("token", "add", user).CombinedOutput()
	if err != nil || !tokenPattern.Match(out) {
		n.t.Fatalf("ntfy made no token (%v): %s", err, out)
	}
	return string(tokenPattern.Find(out))
}

// Revoke deletes an access token.
func (n *Ntfy) Revoke(token string) {
	n.t.Helper()
	rig.Output(n.t, n.command("token", "remove", user, token))
}

// Message is a message as ntfy gives it to a subscriber.
type Message struct {
	Title      string
	Text       string `json:"message"`
	Click      string
	Attachment *struct{ Name string }
	Raw        string `json:"-"` // every field
}

// Messages lists what a topic has been sent, oldest first. Call it while nothing is being sent:
// of two requests at once from one IP address, ntfy now and then denies one.
func (n *Ntfy) Messages(topic string) (messages []Message) {
	n.t.Helper()
	for line := range bytes.Lines(n.reader.Get("/" + topic + "/json?poll=1&since=all").Body) {
		message := Message{Raw: string(line)}
		rig.Must(n.t, json.Unmarshal(line, &message))
		messages = append(messages, message)
	}
	return messages
}
