package personal

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// What a token's owner can get a notice about.
const (
	refusedSubject = "refused"
	failingSubject = "failing"
)

func topicOf(token model.ForgeTokenID, subject string) string {
	return fmt.Sprintf("own token %d %s", token, subject)
}

func clearNotices(ctx context.Context, tx *db.Tx, token model.ForgeTokenID, subjects ...string) error {
	for _, subject := range subjects {
		if err := tx.DeleteNotices(ctx, topicOf(token, subject)); err != nil {
			return fmt.Errorf("clear the notice %q: %w", topicOf(token, subject), err)
		}
	}
	return nil
}
