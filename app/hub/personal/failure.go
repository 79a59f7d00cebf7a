package personal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

const (
	// The longest waits before a token is tried again.
	failingRetry = 10 * time.Minute
	refusedRetry = time.Hour
	// failingNoticeDelay is how long a forge must fail before the token's owner gets a notice.
	failingNoticeDelay = time.Hour
	// refusedRetention is how long the threads of a refused token are kept, for the one that replaces it.
	refusedRetention = 30 * 24 * time.Hour
)

// What a token's owner can get a notice about.
const (
	refusedSubject = "refused"
	failingSubject = "failing"
)

var errMoved = errors.New("the forge has been given another address, and the token is sent only to the one that it was given for")

func isForgeFailure(err error) bool {
	_, isCall := errors.AsType[*rest.Error](err)
	return isCall || errors.Is(err, errMoved)
}

// retryDelay is the wait after the nth failure in a row.
func retryDelay(base rules.Backoff, failures int64) time.Duration {
	return base.Delay(int(failures), rand.Float64(), 0) //nolint:gosec // it only spreads out work
}

// recordFailure makes everything that a token has to do wait. A refusal of one thread or one mark does not get here.
func (p *poll) recordFailure(failure error) error {
	if failure.Error() != p.token.Error {
		p.log.Warn("a poll failed", "token", p.token.ID, "connection", p.connection.Name, "error", rest.WithoutNames(failure))
	}
	return p.write(func(tx *db.Tx, token *db.ForgeToken) error {
		isRefused := errors.Is(failure, errMoved) || rest.Is(failure, rest.BadToken, rest.Forbidden)
		if isRefused && !token.IsRefused {
			token.FailingAt = tx.Now
		}
		token.Failures, token.FailingAt, token.IsRefused = token.Failures+1, cmp.Or(token.FailingAt, tx.Now), token.IsRefused || isRefused
		if isRefused || !token.IsRefused {
			token.Error = failure.Error()
		}
		longest := failingRetry
		if token.IsRefused {
			longest = refusedRetry
		}
		wait := cmp.Or(rest.Wait(failure), min(retryDelay(rules.Backoff(p.interval()), token.Failures), longest-upTo(longest/5)))
		token.ResumesAt = tx.Now.Add(max(wait, p.interval()))
		token.PollAt, token.IsRateLimited = token.ResumesAt, rest.Is(failure, rest.RateLimited)
		if err := p.noticeFailure(tx, *token, failure); err != nil {
			return err
		}
		if token.IsRefused && token.StartedAt != 0 && tx.Now.Sub(token.FailingAt) >= refusedRetention {
			if err := p.startAfresh(tx, token); err != nil {
				return err
			}
		}
		return p.setDue(tx, *token)
	})
}

func (p *poll) noticeFailure(tx *db.Tx, token db.ForgeToken, failure error) error {
	notice := model.Notice{About: model.NoticeSubject{Token: token.ID, User: token.UserID}, Path: model.ForgeTokensPath}
	switch {
	case token.IsRefused:
		notice.Topic = topicOf(token.ID, refusedSubject)
		notice.Message = fmt.Sprintf("Your token for %s no longer works: %s. Nothing more comes through it until you replace it.", p.connection.Name, token.Error)
		if err := clearNotices(p.ctx, tx, token.ID, failingSubject); err != nil {
			return err
		}
	case tx.Now.Sub(token.FailingAt) >= failingNoticeDelay && !rest.Is(failure, rest.RateLimited):
		notice.Topic = topicOf(token.ID, failingSubject)
		notice.Message = fmt.Sprintf("Belfry cannot read your notifications on %s: %s. It keeps trying, and will catch up.", p.connection.Name, token.Error)
	default:
		return nil
	}
	return p.notifier.RaiseNotice(p.ctx, tx, notice)
}

// startAfresh deletes what a token has brought, so that its next poll is an import.
func (p *poll) startAfresh(tx *db.Tx, token *db.ForgeToken) error {
	token.Cursor, token.Rounds, token.StartedAt, token.ListedAt, token.IsListing, token.IsImporting = "", "", 0, 0, true, true
	if err := tx.DeleteTokenThreads(p.ctx, token.ID); err != nil {
		return fmt.Errorf("delete the threads of own token %d: %w", token.ID, err)
	}
	return p.deleteLeftovers(p.ctx, tx)
}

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
