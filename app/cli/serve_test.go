package cli_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/loopback"
	"belfry/app/cli"
)

// stopOnServing is a server's standard error. It stops the server as soon as that says it is serving.
type stopOnServing struct {
	strings.Builder
	stop context.CancelFunc
}

func (w *stopOnServing) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "msg=serving") {
		w.stop()
	}
	return w.Builder.Write(line)
}

// serveBriefly runs a server on a port of its own.
func serveBriefly(t *testing.T, app *apptest.App, database string) outcome {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stderr := &stopOnServing{stop: stop}
	port := loopback.Listen(t)
	app.Must(port.Close())
	environ := slices.Concat(app.Environ(), []string{"BELFRY_ADDR=" + port.Addr().String(), "BELFRY_DB=" + database})
	code := cli.Run(ctx, cli.Process{Args: []string{"serve"}, Environ: environ, Stdout: io.Discard, Stderr: stderr})
	return outcome{code: code, stderr: stderr.String()}
}

func TestASecondServerOnOneDatabaseIsRefusedUntilTheFirstStops(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	link := filepath.Join(t.TempDir(), "another name.db")
	app.Must(os.Symlink(app.Config.DB, link))
	for _, database := range []string{app.Config.DB, link} {
		serveBriefly(t, app, database).want(t, 1, "another Belfry server is using this database")
	}
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	app.WantMails("bob", 1)

	app.Stop()
	serveBriefly(t, app, link).want(t, 0, "msg=serving")
}
