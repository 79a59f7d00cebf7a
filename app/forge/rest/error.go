package rest

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"belfry/app/netfault"
)

// Fault is the way in which a call failed.
type Fault int

// The faults.
const (
	Unreachable Fault = iota + 1
	BadToken
	Forbidden
	Missing
	Inapplicable
	RateLimited
	Rejected
	Broken
	Garbled
	Unchanged
	Unready
	Reserved // not sent, to keep a Budget's reserve
)

// Error is a failed call. Its text is written for whoever gave Belfry the token.
type Error struct {
	Fault  Fault
	Call   string        // GET /orgs/acme/members
	Detail string        // the status and the start of Reason, or else Belfry's own words
	Status int           // of the forge's refusal; zero if there was none
	Reason string        // the forge's own words, if it gave any
	Wait   time.Duration // how long a rate limit lasts, or a failing server has asked to be left alone
	Cause  error         // for the server's log, if the forge gave no answer that could be read
	// IsInDoubt is set on a write that the forge may have carried out all the same.
	IsInDoubt bool
}

var faultWords = map[Fault]string{
	Unreachable:  "the forge could not be reached",
	BadToken:     "the forge refused the token: it is wrong, revoked or expired",
	Forbidden:    "the token lacks a permission",
	Missing:      "the forge has no such thing, or hides it from the token",
	Inapplicable: "the forge does not offer that here",
	RateLimited:  "the forge's rate limit is used up",
	Rejected:     "the forge rejected the request",
	Broken:       "the forge's server failed",
	Garbled:      "the answer is not that of this forge's API",
	Unchanged:    "the forge says that nothing has changed",
	Unready:      "the forge is not ready to answer",
	Reserved:     "the rest of the forge's rate limit is kept for events that wait",
}

func (e *Error) Error() string {
	what := faultWords[e.Fault]
	if e.Fault == Unreachable { // which call it was makes no difference
		return what + " (" + e.Detail + ")"
	}
	return fmt.Sprintf("%s (%s: %s)", what, e.Call, e.Detail)
}

// Unwrap gives the cause, or nil if the forge's own words are all there is.
func (e *Error) Unwrap() error { return e.Cause }

func unreachable(call string, cause error) *Error {
	detail := netfault.Describe(cause)
	if redirect, ok := errors.AsType[redirectError](cause); ok {
		detail = string(redirect)
	}
	return &Error{Fault: Unreachable, Call: call, Detail: detail, Cause: cause}
}

// WithoutNames words an error for a log that must not name what a token has brought. Of a call it keeps the method and the status.
func WithoutNames(err error) string {
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Fault == Unreachable {
		return err.Error()
	}
	method, _, _ := strings.Cut(e.Call, " ")
	status, _, _ := strings.Cut(e.Detail, " ")
	return (&Error{Fault: e.Fault, Call: method, Detail: status}).Error()
}

// Is tells whether err is a call that failed in one of these ways.
func Is(err error, faults ...Fault) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(faults, e.Fault)
}

// Refusal gives the status with which the forge refused a call, and its reason in words for the person who asked. The
// status is zero if no answer came, or Belfry refused on the forge's behalf. The reason is empty if there is none.
func Refusal(err error) (status int, reason string) {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Status, e.Reason
	}
	return 0, ""
}

// Refuse is the error for a write that is known not to have been done, for a reason that no status gives.
func Refuse(fault Fault, call, reason string) *Error {
	return &Error{Fault: fault, Call: call, Detail: reason, Reason: reason}
}

// Unconfirmed is the error for a write that was answered as a success, but not with what it should have made.
func Unconfirmed(path string) *Error {
	return &Error{Fault: Garbled, Call: "POST " + path, Detail: "it does not confirm what was sent", IsInDoubt: true}
}

// EndlessList is the error for a list whose pages do not end. The call may have a query, which is left out.
func EndlessList(call string) *Error {
	call, _, _ = strings.Cut(call, "?")
	return &Error{Fault: Garbled, Call: call, Detail: "the list does not end"}
}

// IsInDoubt tells whether a write that failed may have been carried out: no answer came in time, the connection was cut,
// the server failed, or its answer could not be read. It is false if the forge refused the write, or it was never sent.
func IsInDoubt(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.IsInDoubt
}

// Halts reports whether any other call would fail in the same way, so that going on is pointless.
func Halts(err error) bool {
	return err != nil && !Is(err, Forbidden, Missing, Inapplicable, Rejected, Broken, Garbled)
}

// UnlessMissing drops the error of a call for something that a forge need not have.
func UnlessMissing(err error) error {
	if Is(err, Missing) {
		return nil
	}
	return err
}

// UnlessUnavailable drops the error of a call for something that a repository need not have, or a token need not see.
func UnlessUnavailable(err error) error {
	if Is(err, Forbidden, Missing, Inapplicable) {
		return nil
	}
	return err
}

// Wait is how long a rate limit lasts, or zero if err is not about one.
func Wait(err error) time.Duration {
	if e, ok := errors.AsType[*Error](err); ok && (e.Fault == RateLimited || e.Fault == Reserved) {
		return e.Wait
	}
	return 0
}

func (c Client) refusal(call string, res *http.Response) *Error {
	status := strconv.Itoa(res.StatusCode)
	message := strings.TrimPrefix(c.Quote(readReason(res.Body)), status+" ")
	e := &Error{Call: call, Status: res.StatusCode, Reason: message, Detail: strings.TrimSpace(fmt.Sprintf("%s %.200s", status, message))}

	switch code := res.StatusCode; {
	case code == http.StatusTooManyRequests, code == http.StatusForbidden && isRateLimit(res.Header, message):
		e.Fault, e.Wait = RateLimited, LimitWait(res.Header)
	case code == http.StatusUnauthorized:
		e.Fault = BadToken
	case code == http.StatusForbidden, code == http.StatusUnavailableForLegalReasons:
		e.Fault = Forbidden
	case code == http.StatusNotFound, code == http.StatusGone:
		e.Fault = Missing
	case code == http.StatusMethodNotAllowed:
		e.Fault = Inapplicable
	case code >= http.StatusInternalServerError:
		e.Fault, e.Wait = Broken, requestedWait(res.Header)
	default:
		e.Fault = Rejected
	}
	return e
}
