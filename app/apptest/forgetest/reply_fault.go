package forgetest

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"sync"
)

// A reply is a request that posts a comment or gives a verdict. The stand-in makes its notifications and sends its webhooks
// before it answers. To have the webhooks come after the answer, or never, send the reply within Forge.Capture or Forge.Unheard.

// ReplyFault is a way in which a reply goes wrong.
type ReplyFault int

// The faults of a reply.
const (
	// DoneButCut posts the reply, and closes the connection without an answer.
	DoneButCut ReplyFault = iota + 1
	// DoneBut502 posts the reply, and answers as a proxy that has given up.
	DoneBut502
	// UndoneWith500 posts nothing, and answers 500.
	UndoneWith500
)

// replyPlan is what becomes of one reply.
type replyPlan struct {
	fault               ReplyFault
	beforeIt, afterward func()
}

// SpoilNextReply has the next reply go wrong, whoever sends it. Each call, and each of HoldNextReply and HoldNextAnswer,
// is for one more reply: on GitLab, where a review with text is two requests, call PassNextReply first to spoil the second.
func (f *Forge) SpoilNextReply(fault ReplyFault) { f.plan(replyPlan{fault: fault}) }

// PassNextReply leaves one reply alone.
func (f *Forge) PassNextReply() { f.plan(replyPlan{}) }

// HoldNextReply keeps the next reply waiting, not yet posted, until release or the end of the test. It closes held when the reply
// arrives. Other requests are served meanwhile. The reply is then posted even if its sender has given up, and release waits for that.
func (f *Forge) HoldNextReply() (held <-chan struct{}, release func()) {
	held, wait, open := f.gate()
	done := make(chan struct{})
	f.plan(replyPlan{beforeIt: wait, afterward: func() { close(done) }})
	return held, func() {
		open()
		select {
		case <-held:
			<-done
		default:
		}
	}
}

// HoldNextAnswer posts the next reply and sends its webhooks. It then closes held, and keeps the answer back until release or the end of the test.
func (f *Forge) HoldNextAnswer() (held <-chan struct{}, release func()) {
	held, wait, open := f.gate()
	f.plan(replyPlan{afterward: wait})
	return held, open
}

// gate gives a function that closes reached, and then waits for open or the end of the test.
func (f *Forge) gate() (reached <-chan struct{}, wait, open func()) {
	arrived, opened := make(chan struct{}), make(chan struct{})
	open = sync.OnceFunc(func() { close(opened) })
	f.t.Cleanup(open)
	return arrived, func() { close(arrived); <-opened }, open
}

func (f *Forge) plan(p replyPlan) {
	defer f.lock()()
	f.replyPlans = append(f.replyPlans, p)
}

func (f *Forge) nextPlan() (p replyPlan) {
	defer f.lock()()
	if len(f.replyPlans) > 0 {
		p, f.replyPlans = f.replyPlans[0], f.replyPlans[1:]
	}
	return p
}

// isReply leaves the body to be read again, also once its sender has gone.
func isReply(r *http.Request) bool {
	if r.Method != http.MethodPost {
		return false
	}
	body, _ := io.ReadAll(r.Body) // A part of a body is refused as bad JSON.
	r.Body = io.NopCloser(bytes.NewReader(body))
	if r.URL.Path == graphQLPath {
		return bytes.Contains(body, []byte(`"mutation`))
	}
	return slices.Contains([]string{"comments", "reviews", "notes", "approve"}, path.Base(r.URL.Path))
}

func (f *Forge) serveReply(w http.ResponseWriter, r *http.Request) {
	p := f.nextPlan()
	if p.fault == UndoneWith500 {
		f.fail(w, ServerError)
		return
	}
	if p.beforeIt != nil {
		p.beforeIt()
	}
	answer := httptest.NewRecorder()
	for _, delivery := range f.route(answer, r) {
		// A receiver that is down loses the webhook, as it would a real forge's.
		if err := delivery.try(); errors.Is(err, errRefused) {
			f.t.Error(err)
		}
	}
	if p.afterward != nil {
		p.afterward()
	}
	switch p.fault {
	case DoneButCut:
		panic(http.ErrAbortHandler)
	case DoneBut502:
		http.Error(w, "<html><h1>502 Bad Gateway</h1></html>", http.StatusBadGateway)
	default:
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w) // A caller that has gone away is no fault of the test.
	}
}
