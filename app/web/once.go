package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"belfry/app/model"
	"belfry/views"
)

// An answer is kept for this long, unless later ones need its room.
const (
	answerLifetime = time.Hour
	maxAnswerBytes = 8 << 20
	answerOverhead = 1 << 10 // about what an answer takes beside its body
)

// answers makes a form with views.Once act once. A double click, a reload, or trying again after
// the answer was lost posts the same form again, and gets the first answer again.
type answers struct {
	now func() model.Time

	mu     sync.Mutex
	byForm map[formKey]*answer
	kept   []*answer // oldest first
	bytes  int
}

// formKey is a hash of the session, the address and all the fields of a form.
type formKey [sha256.Size]byte

// An answer records a response while it is written.
type answer struct {
	http.ResponseWriter
	key       formKey
	ready     chan struct{}
	expiresAt model.Time
	status    int
	header    http.Header
	body      bytes.Buffer
}

func (a *answer) Write(p []byte) (int, error) {
	a.body.Write(p)
	_, _ = a.ResponseWriter.Write(p) // if the browser has gone, its next try gets the answer
	return len(p), nil
}

// actOnce wraps the handler of a page.
func (s *answers) actOnce(handle handler) handler {
	return func(r *request) error {
		form := r.Request().PostForm
		if form.Get(views.OnceField) == "" {
			return handle(r)
		}
		key := formKey(sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%s", r.Session().Token, r.Request().URL.RequestURI(), form.Encode())))
		for {
			a, isFirst := s.claim(key)
			if isFirst {
				return s.record(r, a, handle)
			}
			if <-a.ready; a.status != 0 {
				maps.Copy(r.Response().Header(), a.header)
				return r.Blob(a.status, a.header.Get(echo.HeaderContentType), a.body.Bytes())
			}
		}
	}
}

func (s *answers) claim(key formKey) (a *answer, isFirst bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.kept) > 0 && (s.bytes > maxAnswerBytes || s.kept[0].expiresAt <= s.now()) {
		delete(s.byForm, s.kept[0].key)
		s.bytes -= s.kept[0].body.Cap() + answerOverhead
		s.kept = slices.Delete(s.kept, 0, 1)
	}
	if a = s.byForm[key]; a != nil {
		return a, false
	}
	a = &answer{key: key, ready: make(chan struct{})}
	s.byForm[key] = a
	return a, true
}

// record runs the handler, and keeps its answer if it succeeds. A form that was refused can be tried again.
func (s *answers) record(r *request, a *answer, handle handler) error {
	// On a double click the browser abandons the first request, which must still finish.
	r.Ctx = context.WithoutCancel(r.Ctx)
	response := r.Response()
	a.ResponseWriter, response.Writer = response.Writer, a
	defer func() {
		response.Writer, a.ResponseWriter = a.ResponseWriter, nil
		s.mu.Lock()
		defer s.mu.Unlock()
		if response.Committed && response.Status < http.StatusBadRequest {
			a.status, a.header, a.expiresAt = response.Status, response.Header().Clone(), s.now().Add(answerLifetime)
			s.kept, s.bytes = append(s.kept, a), s.bytes+a.body.Cap()+answerOverhead
		} else {
			delete(s.byForm, a.key)
		}
		close(a.ready)
	}()
	return handle(r)
}
