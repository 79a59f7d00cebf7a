package model

import (
	"errors"
	"fmt"
)

// ErrorKind says whose mistake an error is. The web layer turns it into a status.
type ErrorKind int

// The kinds of error that a caller can cause. Any other error is internal.
const (
	KindInternal ErrorKind = iota
	KindUnreadable
	KindUnauthorized
	KindNotFound
	KindTooLarge
	KindInvalid
	KindTooMany
	KindForgeFailed // a forge that the request needs is down, or gave no usable answer
	KindConflict    // another caller has taken this one's place
)

// Error is a refusal whose message is written for the caller.
type Error struct {
	Kind    ErrorKind
	Field   string // the input at fault, if there is one
	Message string
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Message
	}
	return e.Field + ": " + e.Message
}

// Refuse makes an error of the given kind.
func Refuse(kind ErrorKind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Invalid refuses the value of one field.
func Invalid(field, format string, args ...any) error {
	return &Error{Kind: KindInvalid, Field: field, Message: fmt.Sprintf(format, args...)}
}

// NotFound is the answer both for what does not exist and for what the caller
// may not see.
func NotFound(noun string) error { return Refuse(KindNotFound, "%s not found", noun) }

// KindOf is the kind of err.
func KindOf(err error) ErrorKind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return KindInternal
}

// Quote is a caller's text, quoted and short enough for a message.
func Quote(text string) string { return fmt.Sprintf("%.100q", text) }

// Wrap adds what was being done to an error that may be nil, for a call in a return statement.
func Wrap(err error, doing string, args ...any) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(doing, args...), err)
}
