package personal

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/semaphore"

	"belfry/app/forge"
	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/db"
)

// pollsPerForge is how many tokens of one connection are polled at once, so that a forge that hangs does not take every worker.
const pollsPerForge = 32

// errReplaced ends a poll whose token has been removed or replaced meanwhile.
var errReplaced = errors.New("the token has been removed or replaced")

// poll is one turn of one token.
type poll struct {
	*Tokens
	ctx        context.Context
	token      db.ForgeToken // as the last write stored it
	connection model.Connection
	me         forge.Person
	inbox      forge.Inbox

	// What this turn has asked the forge already.
	repos    map[int64]answeredRepo
	hasTeams bool
}

// PollIfDue does what is due for a token. A failure of the forge is recorded with the token, and is not returned as an error.
func (s *Tokens) PollIfDue(ctx context.Context, id model.ForgeTokenID) error {
	row, err := db.OrZero(s.db.OwnTokenToPoll(ctx, id))
	if err != nil || row.ForgeToken.ID == 0 || row.ForgeToken.DueAt > s.db.Now() {
		return model.Wrap(err, "read own token %d", id)
	}
	p := &poll{
		Tokens: s, ctx: ctx, token: row.ForgeToken, connection: row.Connection.Model(),
		me: forge.Person{ID: row.Person.ForgeID, Login: row.Person.Login}, repos: map[int64]answeredRepo{},
	}
	if row.SuspendedAt != 0 {
		return p.postpone(p.interval())
	}
	stored, _ := s.polling.LoadOrStore(p.connection.ID, semaphore.NewWeighted(pollsPerForge))
	running := stored.(*semaphore.Weighted)
	if !running.TryAcquire(1) {
		return p.postpone(upTo(p.interval() / 4))
	}
	defer running.Release(1)

	if err = p.run(); isForgeFailure(err) && ctx.Err() == nil {
		err = p.recordFailure(err)
	}
	if errors.Is(err, errReplaced) {
		return nil
	}
	return err
}

func (p *poll) run() error {
	if p.token.URL != p.connection.URL {
		return errMoved
	}
	secret, err := p.keys.Unseal(p.token.Secret)
	if err != nil {
		return err
	}
	p.inbox = connection.NewInbox(p.connection, secret, p.me)

	isPollDue := p.token.PollAt <= p.db.Now()
	hasListedAll := false
	if isPollDue {
		if hasListedAll, err = p.list(); err != nil {
			return err
		}
		if err := p.checkDoubted(); err != nil {
			return err
		}
	}
	if err := p.readDueThreads(); err != nil {
		return err
	}
	if err := p.sendMarks(); err != nil {
		return err
	}
	if isPollDue && !hasListedAll {
		if err := p.doUpkeep(); err != nil {
			return err
		}
	}
	return p.write(p.finish)
}

// write runs a transaction unless the token is gone, and stores what change does to its copy of the token's progress.
func (p *poll) write(change func(tx *db.Tx, token *db.ForgeToken) error) error {
	token := p.token
	err := p.db.Write(p.ctx, func(tx *db.Tx) error {
		isCurrent, err := tx.IsOwnTokenCurrent(p.ctx, token.ID, token.Secret)
		if err != nil {
			return fmt.Errorf("check that own token %d is still there: %w", token.ID, err)
		}
		if !isCurrent {
			return errReplaced
		}
		if err := change(tx, &token); err != nil {
			return err
		}
		return model.Wrap(tx.SavePoll(p.ctx, db.SavePollParams{
			ID: token.ID, Cursor: token.Cursor, StartedAt: token.StartedAt, ListedAt: token.ListedAt, IsListing: token.IsListing, IsImporting: token.IsImporting,
			ImportSize: token.ImportSize, IsCatchingUp: token.IsCatchingUp, Turn: token.Turn, Rounds: token.Rounds, IntervalMs: token.IntervalMs, PolledAt: token.PolledAt, PollAt: token.PollAt,
			MarksAt: token.MarksAt, ResumesAt: token.ResumesAt, Failures: token.Failures, FailingAt: token.FailingAt, Error: token.Error, IsRefused: token.IsRefused,
			IsRateLimited: token.IsRateLimited,
		}), "save the progress of own token %d", token.ID)
	})
	if err == nil {
		p.token = token
	}
	return err
}

// store is write for a change that leaves the token's progress as it is.
func (p *poll) store(change func(tx *db.Tx) error) error {
	return p.write(func(tx *db.Tx, _ *db.ForgeToken) error { return change(tx) })
}

// finish ends a turn in which the forge has answered everything, and the import or catch-up if nothing of that is left.
func (p *poll) finish(tx *db.Tx, token *db.ForgeToken) error {
	if token.Failures > 0 {
		if err := clearNotices(p.ctx, tx, token.ID, refusedSubject, failingSubject); err != nil {
			return err
		}
	}
	token.Failures, token.FailingAt, token.ResumesAt, token.Error, token.IsRefused = 0, 0, 0, "", false
	backlog, err := tx.TokenBacklog(p.ctx, token.ID)
	if err != nil {
		return fmt.Errorf("count the threads that own token %d has yet to read: %w", token.ID, err)
	}
	if token.IsImporting && backlog.ToImport == 0 {
		token.IsImporting, token.ImportSize = false, 0
		p.nudge(tx, token.UserID)
	}
	if token.IsCatchingUp && backlog.Untried == 0 {
		token.IsCatchingUp = false
		if err := p.notifier.ReleaseHeld(p.ctx, tx, token.UserID); err != nil {
			return err
		}
	}
	return p.setDue(tx, *token)
}
