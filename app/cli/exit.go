package cli

import (
	"errors"
	"fmt"
)

// The exit codes other than 1, which means that Belfry refused the request.
const (
	exitMisuse      = 2
	exitUnavailable = 3
)

// codedError is a failure with an exit code other than 1.
type codedError struct {
	error
	code int
}

func misuse(format string, args ...any) error {
	return codedError{fmt.Errorf(format, args...), exitMisuse}
}

func unavailable(format string, args ...any) error {
	return codedError{fmt.Errorf(format, args...), exitUnavailable}
}

// isUnavailable tells whether trying again may help.
func isUnavailable(err error) bool {
	coded, ok := errors.AsType[codedError](err)
	return ok && coded.code == exitUnavailable
}
