package web_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest"
)

const ignoredHeader = "Belfry-Ignored-Fields"

// The walk of every route checks the opposite: a body without such a field gets no header.
func TestEveryAPIRouteRefusesAnUnknownFieldOrNamesIt(t *testing.T) {
	t.Parallel()
	w := newWalkWorld(t)
	for _, row := range w.apiRows() {
		method, path, query := row.parts()
		if !strings.HasPrefix(path, "/api/") || row.allowed == forAnyone {
			continue
		}
		body := apptest.JSON{"colour": "red"}
		if row.body != nil {
			usual, err := json.Marshal(row.body)
			w.Must(errors.Join(err, json.Unmarshal(usual, &body)))
		}
		who := row.allowed & -row.allowed
		answer := w.client(who, "Authorization").Try(method, w.address(path, true)+"?"+query, body)
		named := answer.Header.Get(ignoredHeader)
		isRefused := answer.Status == http.StatusUnprocessableEntity && answer.Says("unknown field") && named == ""
		if !isRefused && (answer.Status != row.status || named != "colour") {
			t.Errorf("%s: %d with %s %q: %s", row.route, answer.Status, ignoredHeader, named, answer.Body)
		}
		if w.saved.HasChanged() {
			w.saved.Restore()
		}
	}
}
