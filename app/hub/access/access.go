// Package access says who is calling and what they may read or do, and holds the
// keys that sign links and seal secrets.
//
// The rules of access are the SQL views in the migrations. Whatever someone may not
// see is answered exactly like something that does not exist. The functions that take
// a *db.Queries are for other services, which call them inside their own transactions.
//
// Begin with permission.go, for repositories and organizations, and thread.go. caller.go turns
// a session or a token into a user, and keys.go holds the keys.
package access

import "belfry/db"

// Access checks callers and their permissions outside a transaction.
type Access struct{ db *db.DB }

// New makes the service.
func New(database *db.DB) *Access { return &Access{db: database} }
