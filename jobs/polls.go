package jobs

import (
	"context"

	"belfry/app/hub/personal"
	"belfry/app/model"
	"belfry/db"
)

// Polls is the queue in which each person's own token is a lane.
func Polls(tokens *personal.Tokens) Queue {
	return Queue{
		Name:    db.PollQueue,
		Workers: 256, // A poll mostly waits for its forge.
		Due:     personal.DuePolls,
		NextDue: personal.NextPoll,
		Drain: cutShortAtShutdown(func(ctx context.Context, lane int64) error {
			return tokens.PollIfDue(ctx, model.ForgeTokenID(lane))
		}),
	}
}

// Leftovers is the queue that deletes what own tokens no longer give access to. It has one lane.
func Leftovers(tokens *personal.Tokens) Queue {
	return oneLane(db.LeftoverQueue, personal.NextLeftovers, tokens.DeleteLeftovers)
}
