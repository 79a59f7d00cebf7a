package db

import (
	"database/sql"
	"errors"
	"fmt"

	"belfry/app/model"
)

// Missing tells whether err says that a query found no row.
func Missing(err error) bool { return errors.Is(err, sql.ErrNoRows) }

// OrZero is the result of a query whose row need not exist.
func OrZero[T any](row T, err error) (T, error) {
	if Missing(err) {
		return *new(T), nil
	}
	return row, err
}

// OrNotFound turns a missing row into the refusal for noun.
func OrNotFound(err error, noun string) error {
	switch {
	case Missing(err):
		return model.NotFound(noun)
	case err != nil:
		return fmt.Errorf("read the %s: %w", noun, err)
	default:
		return nil
	}
}

// OrTaken follows a look-up of a name that had to be free. It gives the look-up's error, or "already taken" if a row was found.
func OrTaken(err error, field, name string) error {
	if err != nil {
		return fmt.Errorf("check whether %q is taken: %w", name, err)
	}
	return model.Invalid(field, "%q is already taken", name)
}
