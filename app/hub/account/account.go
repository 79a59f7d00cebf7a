// Package account manages Belfry's own accounts: creating and deleting them, their
// addresses and passwords, sessions, API tokens, and the links that work once.
package account

import (
	"golang.org/x/crypto/bcrypt"

	"belfry/app/config"
	"belfry/app/hub/notify"
	"belfry/db"
)

// Accounts manages the accounts.
type Accounts struct {
	db           *db.DB
	cfg          config.Config
	notifier     *notify.Notifier
	passwordCost int
	signIns      attempts
}

// New makes the service. With isThrowaway it hashes passwords cheaply, for accounts that guard nothing.
func New(database *db.DB, cfg config.Config, notifier *notify.Notifier, isThrowaway bool) *Accounts {
	s := &Accounts{db: database, cfg: cfg, notifier: notifier, passwordCost: bcrypt.DefaultCost}
	if isThrowaway {
		s.passwordCost = bcrypt.MinCost
	}
	return s
}
