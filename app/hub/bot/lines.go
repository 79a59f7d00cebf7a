package bot

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// One transaction redraws at most so many lines, and stops early when they hold so many notifications.
const sliceLines, sliceNotifications = 250, 5000

// NextRedraw is a time in the past if inbox lines wait for RedrawBotLines, and otherwise zero.
func NextRedraw(ctx context.Context, q *db.Queries) (model.Time, error) {
	if change, err := db.OrZero(q.FirstBotChange(ctx)); change.ID == 0 {
		return 0, model.Wrap(err, "look for changed bots")
	}
	return model.LongAgo, nil
}

// RedrawBotLines has the mute of all bots cover the lines of those who have become bots, and spare the lines of those
// who no longer are. It finds them without the writer. If it is interrupted, it starts that person again.
func (b *Bots) RedrawBotLines(ctx context.Context) error {
	for {
		change, err := db.OrZero(b.db.FirstBotChange(ctx))
		if change.ID == 0 {
			return model.Wrap(err, "look for changed bots")
		}
		lines, err := b.db.LinesOfBotChange(ctx, change.PersonID)
		for err == nil && len(lines) > 0 {
			n := sliceLength(lines)
			err, lines = b.redraw(ctx, lines[:n]), lines[n:]
		}
		if err == nil {
			err = b.db.Write(ctx, func(tx *db.Tx) error { return tx.DeleteBotChange(ctx, change.ID) })
		}
		if err != nil {
			return fmt.Errorf("redraw the inbox lines of person %d: %w", change.PersonID, err)
		}
	}
}

func sliceLength(lines []db.LinesOfBotChangeRow) (n int) {
	for held := int64(0); n < min(len(lines), sliceLines) && held < sliceNotifications; n++ {
		held += lines[n].Total
	}
	return n
}

func (b *Bots) redraw(ctx context.Context, lines []db.LinesOfBotChangeRow) error {
	return b.db.Write(ctx, func(tx *db.Tx) error {
		b.live.NudgeInboxes(tx, model.Map(lines, func(l db.LinesOfBotChangeRow) model.Recipient { return model.Recipient{UserID: l.UserID} })...)
		return tx.RedrawSoleActors(ctx, lines)
	})
}
