package model

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"strconv"
)

// ID identifies one row of the kind T. Ids are never reused. Zero means none,
// and is stored as NULL.
type ID[T any] int64

type (
	// UserID identifies an account.
	UserID = ID[User]
	// PersonID identifies a person on a forge, or in Belfry.
	PersonID = ID[Person]
	// ConnectionID identifies a connected forge.
	ConnectionID = ID[Connection]
	// OrgID identifies an organization.
	OrgID = ID[Org]
	// TeamID identifies a team.
	TeamID = ID[Team]
	// RepoID identifies a repository.
	RepoID = ID[Repo]
	// ThreadID identifies a thread.
	ThreadID = ID[Thread]
	// EventID identifies an event.
	EventID = ID[Event]
	// ForgeTokenID identifies a person's own token for a forge.
	ForgeTokenID = ID[ForgeToken]
)

func (id ID[T]) String() string { return strconv.FormatInt(int64(id), 10) }

// Value implements driver.Valuer.
func (id ID[T]) Value() (driver.Value, error) { return zeroAsNull(int64(id)) }

// Scan implements sql.Scanner.
func (id *ID[T]) Scan(src any) error { return nullAsZero((*int64)(id), src) }

func zeroAsNull(n int64) (driver.Value, error) {
	return sql.NullInt64{Int64: n, Valid: n != 0}.Value()
}

func nullAsZero(dst *int64, src any) error {
	n, isInteger := src.(int64)
	if *dst = n; !isInteger && src != nil {
		return fmt.Errorf("%T is not an integer", src)
	}
	return nil
}
