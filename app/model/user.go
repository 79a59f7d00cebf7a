package model

import (
	"time"
	_ "time/tzdata" // people's hours must not depend on the host's zone files
)

// User is a Belfry account.
type User struct {
	ID          UserID
	Login       string
	Email       string // empty when the account has no address
	Timezone    string // a canonical IANA name; empty until it is known
	IsAdmin     bool
	SuspendedAt Time
	CreatedAt   Time
	IsBot       bool // an administrator has marked it as one
	// IsDeleted is set while its rows are being removed. Nothing finds it by name.
	IsDeleted bool
}

// Person is the account as it appears in local repositories. They share an id.
func (u User) Person() Person {
	return Person{ID: PersonID(u.ID), Login: u.Login, IsBot: u.IsBot, UserID: u.ID}
}

// Zone is where the person lives, and UTC until that is known.
func (u User) Zone() *time.Location { return Zone(u.Timezone) }

// Person is someone who acts in a repository: an account on a connected
// forge, or a Belfry account in local repositories. Only a person linked to a
// user can be told anything; any other is a name in a sentence.
type Person struct {
	ID           PersonID
	ConnectionID ConnectionID // none for a local person
	ForgeID      int64
	Login        string
	IsBot        bool
	UserID       UserID
}

// Actor is the user on whose behalf a request runs.
type Actor struct {
	User
	// IdempotencyKey, if set, makes a repeat of the request answer as the first
	// did. Fingerprint tells a repeat from another request under the same key.
	IdempotencyKey string
	Fingerprint    []byte
}
