package notify

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// ruleReader asks one person's rules about their waiting deliveries, as the rules and the threads are now.
type ruleReader struct {
	ctx   context.Context
	q     *db.Queries
	rules []rules.Rule
	facts map[model.ThreadID]*filter.Facts
}

func (r ruleReader) addRuling(c *rules.Case) (err error) {
	if len(r.rules) == 0 {
		c.IsUnfollowed = c.FollowedBy != ""
		return nil
	}
	thread := c.Event.Thread
	if r.facts[thread.ID] == nil {
		if r.facts[thread.ID], err = r.q.Facts(r.ctx, thread); err != nil {
			return fmt.Errorf("read the facts of thread %d: %w", thread.ID, err)
		}
	}
	subject := r.facts[thread.ID].OfEvent(c.Event).For(c.Recipient)
	c.IsUnfollowed = c.FollowedBy != "" && !r.stillFollows(c, subject)
	var needsPaths bool
	if c.Ruling.Rule, needsPaths = rules.Deciding(r.rules, subject, c.IsAddressed); !needsPaths {
		return nil
	}
	areComing, err := r.q.PathsAreComing(r.ctx, thread.ID)
	c.Ruling = rules.RulingOn(r.rules, subject, c.IsAddressed, areComing)
	return model.Wrap(err, "check whether the paths of thread %d are being read", thread.ID)
}

// stillFollows holds while the rule stands as it was, even if the thread has changed since, or if another now matches.
func (r ruleReader) stillFollows(c *rules.Case, subject filter.Subject) bool {
	other, mayMatch := rules.Following(r.rules, subject, false)
	return other != nil || mayMatch || slices.ContainsFunc(r.rules, func(rule rules.Rule) bool { return rule.Action == model.Follow && rule.Filter == c.FollowedBy })
}

// ReleaseAwaitingPaths has the deliveries that wait for a pull request's paths decided now.
func ReleaseAwaitingPaths(ctx context.Context, tx *db.Tx, pull model.ThreadID) error {
	lanes, err := tx.HastenDeliveries(ctx, tx.Now, pull, model.CausePaths)
	if err != nil {
		return fmt.Errorf("release what waits for the paths of thread %d: %w", pull, err)
	}
	for _, lane := range lanes {
		if err := wakeLane(tx, model.Lane{User: lane.UserID, Channel: lane.Channel, Destination: lane.DestinationID}); err != nil {
			return err
		}
	}
	return nil
}

// DecideAgain makes an event's deliveries due now where a new ruling lifts what kept them back: a quiet rule, or for an immediate one, the grid.
func DecideAgain(ctx context.Context, tx *db.Tx, event model.Event, rulings rules.Rulings) error {
	rows, err := tx.UnsentDeliveriesOf(ctx, event.Thread.ID, event.ID)
	if err != nil {
		return fmt.Errorf("list what has not been sent of event %d: %w", event.ID, err)
	}
	for _, row := range rows {
		ruling, isRuled := rulings[row.UserID]
		isByGrid := slices.Contains([]model.Cause{model.CauseOff, model.CauseBatch, model.CauseDailyDigest}, row.Cause)
		isLifted := row.Cause == model.CauseRule && !ruling.Action().IsQuiet() || isByGrid && ruling.Action() == model.SendAtOnce
		if !isRuled || !isLifted {
			continue
		}
		err := tx.SetDeliveryDecision(ctx, db.SetDeliveryDecisionParams{ID: row.ID, Status: model.Pending, Cause: model.CauseRule, Detail: rules.OnItsWay, DueAt: tx.Now})
		if err != nil {
			return fmt.Errorf("have delivery %d decided again: %w", row.ID, err)
		}
		if err := wakeLane(tx, model.Lane{User: row.UserID, Channel: row.Channel, Destination: row.DestinationID}); err != nil {
			return err
		}
	}
	return nil
}
