package web_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
)

func TestMistypedAddressOfBelfryIsNotARepository(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Admin().Try("GET", "/api/nothing", nil).Want(http.StatusNotFound, `"message"`)
	app.Admin().Try("GET", "/api/acme/webhooks", nil).Want(http.StatusNotFound, `"message"`)
	app.Stranger().Try("GET", "/acme/api", nil).Want(http.StatusSeeOther)
	app.Stranger().Try("GET", "/acme/nothing", nil).Want(http.StatusSeeOther)
}
