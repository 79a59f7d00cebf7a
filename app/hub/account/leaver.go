package account

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// LeaverTopic is the topic of the notice that someone was suspended for leaving.
func LeaverTopic(user model.UserID) string { return "leaver " + user.String() }

// EndLeaverNotice takes that notice away, once it is no longer true.
func EndLeaverNotice(ctx context.Context, tx *db.Tx, user model.UserID) error {
	return model.Wrap(tx.DeleteNotices(ctx, LeaverTopic(user)), "clear the notice that account %d has left", user)
}
