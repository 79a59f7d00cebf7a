package webhook_test

import (
	"bytes"
	"encoding/json"
	"html"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/input"
	"belfry/app/model"
)

const shellTitle = "@x 'a' \"b\" $(touch ran) `touch ran` $SECRET \\n %s !! é\u00a0🔔"

// curlOf is the command for a webhook's newest delivery. The page and the API must agree on it, and it must hold none of the secrets.
func curlOf(app *apptest.App, login string, hook apptest.Webhook, secrets ...string) string {
	app.T.Helper()
	var delivery struct{ Curl string }
	id := hook.Deliveries()[0].ID
	app.As(login).Get(hook.API() + "/deliveries/" + id).Into(&delivery)
	shown := app.SignIn(login).Get(hook.Page() + "?open=" + id).Find(`(?s)aria-label="The curl command">(.*?)</code>`)
	if html.UnescapeString(shown) != delivery.Curl || strings.ContainsAny(shown, "\r\t\x00") {
		app.T.Fatalf("the page shows\n%s\nand the API gives\n%s", shown, delivery.Curl)
	}
	for _, secret := range append(secrets, hook.Secret) {
		if secret != "" && strings.Contains(delivery.Curl, secret) {
			app.T.Fatalf("%q is in\n%s", secret, delivery.Curl)
		}
	}
	return delivery.Curl
}

func runInShell(t *testing.T, folder, command string, variables ...string) (output string, err error) {
	t.Helper()
	for _, program := range []string{"sh", "curl", "openssl"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
	sh := exec.CommandContext(t.Context(), "sh")
	sh.Dir, sh.Stdin, sh.Env = folder, strings.NewReader(command), append([]string{"PATH=" + os.Getenv("PATH")}, variables...)
	out, err := sh.CombinedOutput()
	if _, err := os.Stat(folder + "/ran"); err == nil {
		t.Fatalf("someone's text was run by\n%s", command)
	}
	return string(out), err
}

// wantSentAgain runs a command, and checks that the receiver gets its last request once more, apart from the time.
func wantSentAgain(t *testing.T, receiver *hooktest.Receiver, folder, command string, variables ...string) hooktest.Request {
	t.Helper()
	before := receiver.Requests()
	output, err := runInShell(t, folder, command, variables...)
	after := receiver.Requests()
	if err != nil || len(after) != len(before)+1 {
		t.Fatalf("%v: %s\n%s", err, output, command)
	}
	want, got := before[len(before)-1], after[len(before)]
	if got.Method != want.Method || got.Path != want.Path || !bytes.Equal(got.Body, want.Body) {
		t.Errorf("Belfry sent %s %s %.2000q\ncurl sent %s %s %.2000q", want.Method, want.Path, want.Body, got.Method, got.Path, got.Body)
	}
	for _, name := range []string{"Accept", "Accept-Encoding", "Expect"} {
		got.Header.Del(name)
		want.Header.Del(name)
	}
	for name := range want.Header {
		if name != "Webhook-Timestamp" && name != "Webhook-Signature" && got.Header.Get(name) != want.Header.Get(name) {
			t.Errorf("%s: Belfry sent %q, and curl %q", name, want.Header.Get(name), got.Header.Get(name))
		}
	}
	if len(got.Header) != len(want.Header) {
		t.Errorf("Belfry sent %v, and curl %v", want.Header, got.Header)
	}
	return got
}

func TestTheCurlCommandSendsTheSameRequestAndSignsIt(t *testing.T) {
	t.Parallel()
	for format, secrets := range map[string][]string{"json": {"", "-it's a $ecret\\"}, "form": {"whsec_AAECAwA", "whsec_AAAKDQ=="}} {
		for _, secret := range secrets {
			receiver := hooktest.New(t)
			app := apptest.New(t, apptest.Receivers(receiver))
			queries := make(chan string, 10)
			receiver.Answer(func(_ http.ResponseWriter, r *http.Request) { queries <- r.URL.RawQuery })
			hook := app.As("alice").AddWebhook("http://deploy:pass%20word@"+receiver.Host+"/it's/$HOME[1]?a-b=first%2F&a.b=second&third",
				apptest.JSON{"content_type": format, "secret": secret, "headers": apptest.JSON{"X-Api-Key": "key 'one'"}})
			app.Settle()
			app.As("alice").OpenIssue(shellTitle)
			command := curlOf(app, "alice", hook, "deploy", "word", "first", "second", "third", "'one'")

			if output, err := runInShell(t, t.TempDir(), command); err == nil || !strings.Contains(output, "URL_LOGIN") || len(queries) != 2 {
				t.Errorf("without its variables the command gives %v: %s", err, output)
			}
			got := wantSentAgain(t, receiver, t.TempDir(), command,
				"SECRET="+hook.Secret, "URL_LOGIN=deploy:pass word", "QUERY_A_B=first%2F", "QUERY_A_B_2=second", "QUERY=third", "HEADER_X_API_KEY=key 'one'")
			// The library wants the padding that Belfry lets a secret do without.
			app.Must(got.VerifyStandard(strings.Replace(hook.Secret, "AAECAwA", "AAECAwA=", 1)))
			if sent, _, again := <-queries, <-queries, <-queries; again != sent {
				t.Errorf("Belfry sent the query %s, and curl %s", sent, again)
			}
		}
	}
}

func TestTheCurlCommandPostsToEveryChat(t *testing.T) {
	t.Parallel()
	for _, format := range input.WebhookFormats() {
		if !format.IsChat() {
			continue
		}
		t.Run(string(format), func(t *testing.T) {
			t.Parallel()
			r := newRoom(t, model.ChatKind(format), nil)
			r.As("alice").OpenIssue(shellTitle)
			r.Advance(time.Minute)
			address, err := url.Parse(r.server.Address.URL)
			r.Must(err)
			variables := []string{"TOKEN=" + r.server.Address.Token, "URL_SECRET=" + path.Base(address.Path)}
			for name, values := range address.Query() {
				variables = append(variables, "QUERY_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))+"="+url.QueryEscape(values[0]))
			}
			command := curlOf(r.App, "alice", r.hook, r.server.Address.Token, "s3cretHookKey")
			output, err := runInShell(t, t.TempDir(), command, variables...)
			if err != nil || !strings.Contains(output, "HTTP/1.1 20") {
				t.Fatalf("%v: %s\n%s", err, output, command)
			}
			// Matrix knows the message by its id, and keeps it once.
			if got := r.server.Messages(); format != model.Format(model.Matrix) && (len(got) != 3 || !bytes.Equal(got[1].Body, got[2].Body)) {
				t.Errorf("the room has %q", textsOf(got))
			}
		})
	}
}

func TestTheCurlCommandOfAnNtfyLoginKeepsItOutOfSight(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	hook := app.As("alice").AddWebhook(receiver.URL+"/hidden-topic", apptest.JSON{"content_type": "ntfy", "token": "ann:her password"})
	command := curlOf(app, "alice", hook, "hidden-topic", "password", "Basic")
	for _, name := range []string{"X-Hub-Signature-256", "Webhook-Id", "Webhook-Timestamp", "Webhook-Signature"} {
		receiver.Requests()[0].Header.Del(name)
	}
	wantSentAgain(t, receiver, t.TempDir(), command, "TOKEN=ann:her password", "URL_SECRET=hidden-topic")
}

// withRelay is a Belfry in which olga, an administrator, has made a relay of acme/api on the connection corp.
type withRelay struct {
	relayWorld
	hook apptest.Webhook
}

func newWithRelay(t *testing.T, kind model.ForgeKind, settings apptest.JSON) withRelay {
	w := newRelayWorld(t, kind)
	w.Admin().Post("/api/admin/users", apptest.JSON{"login": "olga", "email": "olga@example.com", "password": apptest.Password, "admin": true})
	return withRelay{w, w.relay(apiRepo, "", settings)}
}

// pushWith is a webhook that each forge could have sent, with some more text after its first field.
func (r withRelay) pushWith(more string) forgetest.Request {
	return forgetest.Request{Kind: r.Kind, Event: "push", Payload: `{"object_kind": "push", ` + more + ` "ref": "refs/heads/next",
"repository": {"id": 1, "full_name": "acme/api", "owner": {"id": 5, "login": "acme"}}, "project": {"id": 1, "path_with_namespace": "acme/api"}}` + "\n\n"}
}

func TestTheCurlCommandOfARelaySignsAsTheForgeDoes(t *testing.T) {
	t.Parallel()
	title, err := json.Marshal(shellTitle)
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range forgetest.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			r := newWithRelay(t, kind, nil)
			for _, more := range []string{"", `"note": ` + string(title) + ",\r\n\t", `"note": "` + strings.Repeat("long ", 400_000) + `end",`} {
				for _, isForm := range slices.Compact([]bool{false, kind != model.GitLab}) {
					request := r.pushWith(more)
					request.IsForm = isForm
					r.Send(request)
					command, folder, id := curlOf(r.App, "olga", r.hook), t.TempDir(), r.hook.Deliveries()[0].ID
					page := r.SignIn("olga").Get(r.hook.Page() + "?open=" + id).WantNot(`long end`)
					for _, link := range regexp.MustCompile(`Download <a href="([^"]+)" download>([^<]+)`).FindAllStringSubmatch(page.Body, -1) {
						if output, err := runInShell(t, folder, command, "SECRET=s"); err == nil || !strings.Contains(output, "Download "+link[2]) {
							t.Errorf("without its file the command gives %v: %s", err, output)
						}
						file := r.SignIn("olga").Get(link[1])
						if got := file.Header.Get("Content-Disposition"); got != `attachment; filename="`+link[2]+`"` {
							t.Errorf("%s comes as %s", link[2], got)
						}
						r.Must(os.WriteFile(filepath.Join(folder, link[2]), []byte(file.Body), 0o600))
					}
					r.Must(wantSentAgain(t, r.receiver, folder, command, "SECRET="+r.hook.Secret).VerifyStandard(r.hook.Secret))
				}
			}
		})
	}
}
