package cli_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/cli"
)

type outcome struct {
	code           int
	stdout, stderr string
}

func belfry(t *testing.T, environ []string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	code := cli.Run(t.Context(), cli.Process{Args: args, Environ: environ, Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr})
	return outcome{code, stdout.String(), stderr.String()}
}

func (o outcome) want(t *testing.T, code int, says string) outcome {
	t.Helper()
	if o.code != code || !strings.Contains(o.stdout+o.stderr, says) {
		t.Fatalf("want exit code %d and %q, got %+v", code, says, o)
	}
	return o
}

func TestAccountsAndTokensAreMadeBesideARunningServer(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Empty())
	link := belfry(t, app.Environ(), "admin", "create-user", "ann", "--email", "ann@example.com", "--admin").want(t, 0, "/password/").stdout
	app.Stranger().Post(strings.TrimSpace(link), url.Values{"password": {apptest.Password}})
	app.SignIn("ann")

	token := belfry(t, app.Environ(), "admin", "token", "ANN").want(t, 0, "belfry_").stdout
	app.Stranger().With("Authorization", "Bearer "+strings.TrimSuffix(token, "\n")).Get("/api/user").Want(200, `"admin":true`)

	belfry(t, app.Environ(), "admin", "password-link", "ann").want(t, 0, "/password/")
	belfry(t, app.Environ(), "admin", "token", "nobody").want(t, 1, `user "nobody" not found`)
	belfry(t, app.Environ(), "admin", "create-user", "ann", "--email", "ann@example.com").want(t, 1, "already taken")
	belfry(t, app.Environ(), "admin", "create-user", "bea", "--email", "ANN@example.com").want(t, 1, "already has the address")
	belfry(t, app.Environ(), "serve").want(t, 1, "BELFRY_ADDR")
}

func TestTheWrongKeyIsRefused(t *testing.T) {
	t.Parallel()
	database := "BELFRY_DB=" + filepath.Join(t.TempDir(), "belfry.db")
	belfry(t, []string{database}, "admin", "create-user", "ann", "--email", "ann@example.com").want(t, 0, "/password/")
	belfry(t, []string{database, "BELFRY_SECRET_KEY=" + strings.Repeat("k", 32)}, "admin", "token", "ann").want(t, 1, "BELFRY_SECRET_KEY")
	belfry(t, []string{database}, "admin", "token", "ann").want(t, 0, "belfry_")
}

func TestHelpAndMistakes(t *testing.T) {
	t.Parallel()
	belfry(t, nil).want(t, 0, "admin create-user")
	belfry(t, nil, "serv").want(t, 2, "serv")
	belfry(t, []string{"BELFRY_BATCH_MAX=soon"}, "serve").want(t, 1, "BELFRY_BATCH_MAX")
}

func TestAForgottenKeyIsNotReplacedByANewOne(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	belfry(t, []string{"BELFRY_DB=" + app.Config.DB}, "admin", "token", "bob").want(t, 1, "BELFRY_SECRET_KEY is not set")
	if _, err := os.Stat(app.Config.KeyFile()); err == nil {
		t.Error("a key file was made")
	}
}
