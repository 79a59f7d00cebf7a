package ops_test

import (
	"net/http"
	"os"
	"testing"

	"belfry/app/apptest"
)

func TestHealthFailsWhenTheDatabaseFileIsGone(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.ExpectErrors()
	app.Stranger().Get("/healthz").Want(http.StatusOK, "ok")
	app.Must(os.Remove(app.Config.DB))
	app.Stranger().Try(http.MethodGet, "/healthz", nil).Want(http.StatusServiceUnavailable, "database").WantNot(app.Config.DB)
}

func TestHealthFailsWhenTheRunnerHasStopped(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Jobs.Stop()
	app.Stranger().Try(http.MethodGet, "/healthz", nil).Want(http.StatusServiceUnavailable, "runner")
	app.Admin().Get("/metrics").Want(http.StatusOK, "belfry_runner_up 0")
	app.SignIn("root").Get("/admin/status").Want(http.StatusOK, "Work has stopped")
}
