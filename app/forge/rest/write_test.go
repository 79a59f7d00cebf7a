package rest_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"belfry/app/forge/rest"
)

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/again")
		w.WriteHeader(status)
		_, _ = fmt.Fprint(w, body)
	}
}

func TestAWriteIsSentOnceAndSaysWhetherItIsInDoubt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		answer    http.HandlerFunc
		isInDoubt bool
	}{
		"refused":                  {answering(422, `{}`), false},
		"rate limited":             {answering(429, ``), false},
		"to be sent elsewhere":     {answering(307, ``), false},
		"to be looked at":          {answering(303, ``), true},
		"failed":                   {answering(500, ``), true},
		"given up by a proxy":      {answering(504, `<html>`), true},
		"answered in part":         {answering(201, `{"id":`), true},
		"answered by a login page": {answering(200, `<html>`), true},
		"cut":                      {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, true},
	} {
		var writes atomic.Int32
		client := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/read" {
				writes.Add(1)
				c.answer(w, r)
			}
		})
		// Go repeats requests only on a connection that it has used before.
		if _, err := client.Do(t.Context(), http.MethodGet, "/read", nil, nil); err != nil {
			t.Fatal(err)
		}
		_, err := client.Write(t.Context(), "/comments", "Hello", &struct{}{})
		if err == nil || rest.IsInDoubt(err) != c.isInDoubt || writes.Load() != 1 {
			t.Errorf("%s: %v, in doubt: %t, after %d requests", name, err, rest.IsInDoubt(err), writes.Load())
		}
		if _, err := rest.Get[int](t.Context(), client, "/comments"); err == nil || rest.IsInDoubt(err) {
			t.Errorf("%s: a read gave %v, in doubt: %t", name, err, rest.IsInDoubt(err))
		}
	}
}

func TestAWriteThatNeverLeftIsNotInDoubt(t *testing.T) {
	t.Parallel()
	never := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s arrived", r.URL) })
	plain := serve(t, never)
	untrusted := httptest.NewTLSServer(never)
	defer untrusted.Close()
	ended, end := context.WithCancel(t.Context())
	end()
	for base, ctx := range map[string]context.Context{untrusted.URL: t.Context(), plain.Base: ended} {
		if _, err := (rest.Client{Base: base, Token: token}).Write(ctx, "/comments", "Hello", nil); !rest.Is(err, rest.Unreachable) || rest.IsInDoubt(err) {
			t.Errorf("%v, in doubt: %t", err, rest.IsInDoubt(err))
		}
	}
}

func TestARefusalGivesTheForgesOwnReason(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ body, want string }{
		{`{"message":"Unprocessable Entity","errors":["Can not approve your own pull request"]}`, "Can not approve your own pull request"},
		{`{"message":"Validation Failed","errors":[{"code":"custom","field":"body","message":"Body is too long"},"And more"]}`, "Body is too long; And more"},
		{`{"message":"Validation Failed","errors":[{"resource":"IssueComment","code":"missing_field","field":"body"}]}`, "body is missing"},
		{`{"message":"Validation Failed","errors":[]}`, "Validation Failed"},
		{`{"message":"The target couldn't be found.","errors":["no such pull"]}`, "The target couldn't be found: no such pull"},
		{`{"message":"not found","errors":null}`, "not found"},
		{`{"message":{"note":["is too long","is spam"],"base":["Try later"]}}`, "Try later; note is too long; note is spam"},
		{`{"message":{"error":"This endpoint has been requested too many times."}}`, "This endpoint has been requested too many times."},
		{`{"message":["One","Two"]}`, "One; Two"},
		{`{"message":"422 Unprocessable"}`, "Unprocessable"},
		{`{"error":"body is missing"}`, "body is missing"},
		{`{"error":"insufficient_scope","error_description":"Too weak.","scope":"api read_api"}`, "Too weak: it needs the scope api or read_api"},
		{`{"message":7,"errors":[true,null,{},[["deep"]]]}`, "deep"},
		{`{"errors":["no\n\tsuch token: ` + token + `"]}`, "no such token: [token]"},
		{`{"message":"` + strings.Repeat("é", 3000) + `"}`, strings.Repeat("é", 500)},
		{`<html>`, ""},
		{`["a list"]`, ""},
	} {
		_, err := serve(t, answering(422, c.body)).Write(t.Context(), "/comments", nil, nil)
		if status, reason := rest.Refusal(err); status != 422 || reason != c.want {
			t.Errorf("%.100s gave %d %q, want %q", c.body, status, reason, c.want)
		}
	}
}

func TestItemsAreAllOrAnError(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]int{`[]`: 0, `[1, 2,3]`: 3, `[1,2`: -1, `[1,"two"]`: -1, `{"a":1}`: -1, ``: -1} {
		items, err := rest.Get[rest.Items[int]](t.Context(), serve(t, answering(200, body)), "/l")
		if want < 0 && !rest.Is(err, rest.Garbled) || want >= 0 && (err != nil || len(items) != want) {
			t.Errorf("%s gave %v, %v", body, items, err)
		}
	}
}
