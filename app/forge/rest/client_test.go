package rest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/forge/rest"
)

const token = "sample-token"

func serve(t *testing.T, handler http.HandlerFunc) rest.Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return rest.Client{Base: server.URL, Token: token}
}

func TestTheTokenGoesOnlyToTheConnectionsAddress(t *testing.T) {
	t.Parallel()
	elsewhere := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another server was asked for %s", r.URL) })
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer "+token:
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/away":
			http.Redirect(w, r, elsewhere.Base+"/list", http.StatusTemporaryRedirect)
		case r.URL.Path == "/renamed":
			http.Redirect(w, r, "/list?"+r.URL.RawQuery, http.StatusMovedPermanently)
		case r.FormValue("page") == "1":
			w.Header().Set("Link", `<`+elsewhere.Base+`/list?page=2>; rel="next"`)
			_, _ = fmt.Fprint(w, "[1]")
		default:
			_, _ = fmt.Fprint(w, "[2]")
		}
	})
	for _, path := range []string{"/list", "/renamed"} {
		if got, err := rest.List[int](t.Context(), client, path); !slices.Equal(got, []int{1, 2}) {
			t.Errorf("%s: %v, %v", path, got, err)
		}
	}
	if _, err := rest.List[int](t.Context(), client, "/away"); err == nil || !strings.Contains(err.Error(), "not the connection's address") {
		t.Errorf("a redirect to another port: %v", err)
	}
}

func TestAListIsReadToItsEnd(t *testing.T) {
	t.Parallel()
	type page struct{ header, value, body string }
	next := func(n int, body string) page {
		return page{"Link", fmt.Sprintf(`</l?page=1>; rel="prev", </l?page=%d>; rel="next"`, n), body}
	}
	for name, pages := range map[string][]page{
		"links, over an empty page": {next(2, "[1,2]"), next(3, "[]"), {"Link", `</l?page=1>; rel="first"`, "[3]"}},
		"a count, with short pages": {{"X-Total-Count", "3", "[1,2]"}, {"X-Total-Count", "3", "[3]"}},
		"a count that is too high":  {{"X-Total-Count", "9", "[1,2,3]"}, {"X-Total-Count", "9", "null"}},
		"page numbers":              {{"X-Next-Page", "2", "[1,2]"}, {"X-Next-Page", "", "[3]"}},
		"neither links nor a count": {{"X-Other", "", "[1,2,3]"}},
	} {
		client := serve(t, func(w http.ResponseWriter, r *http.Request) {
			p := pages[r.FormValue("page")[0]-'1']
			w.Header().Set(p.header, p.value)
			_, _ = fmt.Fprint(w, p.body)
		})
		if got, err := rest.List[int](t.Context(), client, "/l"); !slices.Equal(got, []int{1, 2, 3}) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestARefusalSaysWhatKindItIs(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	reset := fmt.Sprint(now.Add(20 * time.Minute).Unix())
	for _, c := range []struct {
		status int
		header map[string]string
		body   string
		fault  rest.Fault
		wait   time.Duration
	}{
		{401, nil, `{"message":"no such token: ` + token + `"}`, rest.BadToken, 0},
		{403, map[string]string{"X-RateLimit-Remaining": "12", "X-RateLimit-Reset": reset}, `{"message":"Must have push access"}`, rest.Forbidden, 0},
		{403, map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}, ``, rest.RateLimited, 20 * time.Minute},
		{403, map[string]string{"X-RateLimit-Remaining": "12", "X-RateLimit-Reset": reset}, `{"message":"You have exceeded a secondary rate limit"}`, rest.RateLimited, time.Minute},
		{429, map[string]string{"Retry-After": "300"}, `Retry later`, rest.RateLimited, 5 * time.Minute},
		{429, map[string]string{"RateLimit-Remaining": "0", "RateLimit-Reset": reset}, ``, rest.RateLimited, 20 * time.Minute},
		{429, map[string]string{"Retry-After": "9999999"}, ``, rest.RateLimited, time.Hour},
		{404, nil, `{"message":"404 Project Not Found"}`, rest.Missing, 0},
		{502, nil, `<html>`, rest.Broken, 0},
		{200, nil, `<html>Sign in to the proxy`, rest.Garbled, 0},
		{200, nil, `[1,2`, rest.Garbled, 0},
	} {
		client := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Date", now.Format(http.TimeFormat))
			for name, value := range c.header {
				w.Header().Set(name, value)
			}
			w.WriteHeader(c.status)
			_, _ = fmt.Fprint(w, c.body)
		})
		_, err := rest.List[int](t.Context(), client, "/l")
		if !rest.Is(err, c.fault) || rest.Wait(err) != c.wait || strings.Contains(err.Error(), token) {
			t.Errorf("%d %s: %v, wait %s", c.status, c.body, err, rest.Wait(err))
		}
	}
}

func TestARetryAfterDateWithoutTheForgesClockGoesByOurs(t *testing.T) {
	t.Parallel()
	header := http.Header{"Retry-After": {time.Now().Add(10 * time.Minute).UTC().Format(http.TimeFormat)}}
	if wait := rest.LimitWait(header); wait < 5*time.Minute || wait > 10*time.Minute {
		t.Errorf("the wait is %s, want about 10 minutes", wait)
	}
}
