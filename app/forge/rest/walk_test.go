package rest_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"belfry/app/forge/rest"
)

func TestWalkFollowsCursorsOnTheConnectionsAddressUntilItHasEnough(t *testing.T) {
	t.Parallel()
	elsewhere := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another server was asked for %s", r.URL) })
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", `<`+elsewhere.Base+`/other?after=`+r.FormValue("after")+`x>; rel="next"`)
		_, _ = fmt.Fprintf(w, "%q", r.URL.RequestURI())
	})
	var asked []string
	err := rest.Walk(t.Context(), client, "/list?sort=updated", func(page string) bool {
		asked = append(asked, page)
		return len(asked) < 3
	})
	if want := []string{"/list?sort=updated", "/list?after=x", "/list?after=xx"}; err != nil || !slices.Equal(asked, want) {
		t.Errorf("got %q, %v; want %q", asked, err, want)
	}
}
