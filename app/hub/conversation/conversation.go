// Package conversation reads a connected thread in full and replies to it, with a person's own
// token and so in their name. It never uses a connection's token, and never stores or logs a text.
//
// Begin with ReadConversation in read.go, and Reply in reply.go. No forge takes an idempotency
// key, so Belfry itself has to see that nothing is posted twice:
//
//   - One person's replies to one thread take turns (turns.go).
//   - Each is recorded before it is posted, and a repeat finds that record (record.go).
//   - If the record does not say that the forge took it, the thread's history does (send.go, write.go).
package conversation

import (
	"log/slog"
	"sync"
	"time"

	"belfry/app/hub/access"
	"belfry/app/hub/activity"
	"belfry/app/hub/ingest"
	"belfry/app/hub/live"
	"belfry/app/hub/paths"
	"belfry/app/hub/personal"
	"belfry/db"
)

// Conversations reads threads on their forges, and replies to them.
type Conversations struct {
	db       *db.DB
	log      *slog.Logger
	keys     access.Keys
	live     *live.Live
	activity *activity.Activity
	ingester *ingest.Ingester
	tokens   *personal.Tokens
	paths    *paths.PathReader
	// forgeTimeout is how long a forge gets for reading a thread, and for each write.
	forgeTimeout time.Duration
	usages       sync.Map // tokenHolder → *usage
	turns        turns
}

// New makes the service.
func New(
	database *db.DB, log *slog.Logger, keys access.Keys, live *live.Live, actions *activity.Activity, ingester *ingest.Ingester, tokens *personal.Tokens, paths *paths.PathReader,
) *Conversations {
	return &Conversations{db: database, log: log, keys: keys, live: live, activity: actions, ingester: ingester, tokens: tokens, paths: paths, forgeTimeout: 15 * time.Second}
}
