package rest_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"belfry/app/forge/rest"
)

func TestLargeAnswersTakeTurnsAndSmallerOnesPassThem(t *testing.T) {
	const large, medium = 6 << 20, 1 << 20
	begun, finish := make(chan struct{}, 3), make(chan struct{})
	forge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/medium" {
			_, _ = io.WriteString(w, `"`+strings.Repeat("x", medium)+`"`)
			return
		}
		_, _ = io.WriteString(w, `"`+strings.Repeat("x", large))
		begun <- struct{}{}
		<-finish
		_, _ = io.WriteString(w, `"`)
	}))
	defer forge.Close()
	want := func(path string, size int) {
		if text, err := rest.Get[string](t.Context(), rest.Client{Base: forge.URL}, path); err != nil || len(text) != size {
			t.Errorf("%s: got %d bytes and %v", path, len(text), err)
		}
	}

	var calls sync.WaitGroup
	for range cap(begun) {
		calls.Go(func() { want("/large", large) })
	}
	<-begun
	want("/medium", medium)
	close(finish)
	calls.Wait()
}
