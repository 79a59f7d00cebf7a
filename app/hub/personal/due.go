package personal

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// slots is the number of parts of an interval over which polls are spread evenly.
const slots = 20

// interval is the time between two polls.
func (p *poll) interval() time.Duration { return intervalOf(p.token, p.cfg.PollInterval) }

func intervalOf(token db.ForgeToken, configured time.Duration) time.Duration {
	return max(configured, time.Duration(token.IntervalMs)*time.Millisecond)
}

func upTo(longest time.Duration) time.Duration {
	return time.Millisecond + rand.N(longest) //nolint:gosec // it only spreads out work
}

// nextPollAt is an interval from now. It is somewhat later if far more polls are due then than half an interval before.
func (p *poll) nextPollAt(tx *db.Tx, token db.ForgeToken) (model.Time, error) {
	const alwaysRoomFor = 3
	interval := intervalOf(token, p.cfg.PollInterval)
	at := tx.Now.Add(interval)
	var due [2]int64
	for i, end := range []model.Time{at, at.Add(-interval / 2)} {
		var err error
		if due[i], err = tx.CountOwnTokensDue(p.ctx, end.Add(-interval/slots), end); err != nil {
			return 0, fmt.Errorf("count the polls that are due at %s: %w", end, err)
		}
	}
	if due[0] >= alwaysRoomFor+2*due[1] {
		at = at.Add(upTo(interval / 2))
	}
	return at, nil
}

// setDue records when a token next has anything to do.
func (p *poll) setDue(tx *db.Tx, token db.ForgeToken) error {
	thread, err := db.OrZero(tx.NextTokenThreadDue(p.ctx, token.ID))
	if err != nil {
		return fmt.Errorf("find the next thread that own token %d has to read: %w", token.ID, err)
	}
	mark, err := db.OrZero(tx.NextMarkDue(p.ctx, token.ID))
	if err != nil {
		return fmt.Errorf("find the next mark of own token %d: %w", token.ID, err)
	}
	if mark != 0 {
		mark = max(mark, token.MarksAt)
	}
	return model.Wrap(tx.SetOwnTokenDue(p.ctx, max(token.PollAt.Earlier(thread).Earlier(mark), token.ResumesAt), token.ID), "schedule own token %d", token.ID)
}

func (p *poll) postpone(by time.Duration) error {
	return p.db.Write(p.ctx, func(tx *db.Tx) error {
		return model.Wrap(tx.PostponeOwnToken(p.ctx, tx.Now.Add(by), p.token.ID), "postpone own token %d", p.token.ID)
	})
}

// SpreadPolls is called when Belfry starts. It spreads the polls that are overdue over one interval, at most a second apart.
func (s *Tokens) SpreadPolls(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		overdue, err := tx.DueOwnTokens(ctx, tx.Now)
		if err != nil {
			return fmt.Errorf("list the own tokens that are overdue: %w", err)
		}
		for i, id := range overdue {
			gap := min(time.Second, s.cfg.PollInterval/time.Duration(len(overdue)))
			if err := tx.PostponeOwnToken(ctx, tx.Now.Add(time.Duration(i)*gap), id); err != nil {
				return fmt.Errorf("postpone own token %d: %w", id, err)
			}
		}
		return nil
	})
}

// DuePolls lists the tokens that have something to do now, and says when the next one has.
func DuePolls(ctx context.Context, q *db.Queries, now model.Time) (lanes []int64, next model.Time, err error) {
	due, err := q.DueOwnTokens(ctx, now)
	if err != nil {
		return nil, 0, fmt.Errorf("list the own tokens that are due: %w", err)
	}
	next, err = db.OrZero(q.NextOwnTokenDue(ctx, now))
	return model.Map(due, func(id model.ForgeTokenID) int64 { return int64(id) }), next, model.Wrap(err, "find the next own token that is due")
}

// NextPoll is when a token next has something to do, if it is still there.
func NextPoll(ctx context.Context, q *db.Queries, lane int64) (model.Time, error) {
	at, err := db.OrZero(q.OwnTokenDue(ctx, model.ForgeTokenID(lane)))
	return at, model.Wrap(err, "read when own token %d is due", lane)
}
