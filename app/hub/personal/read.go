package personal

import (
	"errors"
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

const (
	threadsPerTurn = 500
	// historiesPerTurn keeps an import from holding up the token's marks.
	historiesPerTurn = 25
	// briefsPerWrite and changesPerWrite keep an import from holding up other writers.
	briefsPerWrite  = 25
	changesPerWrite = 50
	// After this many failures to read its history, a notification gets a line without it.
	readAttempts = 3
)

// readDueThreads reads some of the threads that are due. The rest keep the token due.
func (p *poll) readDueThreads() error {
	rows, err := p.db.DueTokenThreads(p.ctx, p.token.ID, p.db.Now(), threadsPerTurn)
	if err != nil {
		return fmt.Errorf("list the threads that own token %d has to read: %w", p.token.ID, err)
	}
	var briefs []listedThread
	histories := 0
	for _, row := range rows {
		l, err := listedThreadOf(row)
		if err != nil {
			return err
		}
		isBrief := l.IsBrief || l.Kind == model.Other || l.Attempts >= readAttempts && (l.DoubtedAt == 0 || p.mayShowTitle(l))
		if isBrief {
			briefs = append(briefs, l)
		}
		if !isBrief || len(briefs) == briefsPerWrite {
			if err := p.readBriefly(briefs); err != nil {
				return err
			}
			briefs = nil
		}
		if isBrief {
			continue
		}
		if err := p.readOrRetry(l); err != nil {
			return err
		}
		if histories++; histories == historiesPerTurn || p.token.PollAt <= p.db.Now() {
			return nil
		}
	}
	return p.readBriefly(briefs)
}

// readOrRetry keeps a thread that cannot be read from holding up the others.
func (p *poll) readOrRetry(l listedThread) error {
	failure := p.read(l)
	if failure == nil || errors.Is(failure, errReplaced) || rest.Is(failure, rest.BadToken, rest.RateLimited) || p.ctx.Err() != nil {
		return failure
	}
	p.log.Warn("a thread could not be read, and is tried again", "token", p.token.ID, "thread", l.ID, "error", rest.WithoutNames(failure))
	err := p.retry(l, failure)
	if err == nil && rest.Is(failure, rest.Unreachable) {
		return failure
	}
	return err
}

func (p *poll) retry(l listedThread, failure error) error {
	return p.store(func(tx *db.Tx) error {
		l, err := p.find(tx, l.n)
		if err != nil || l.DueAt == 0 {
			return err
		}
		l.Attempts++
		if l.DueAt = tx.Now.Add(retryDelay(p.cfg.Backoff(), l.Attempts)); rest.Is(failure, rest.Missing) {
			l.DueAt = max(l.DueAt, p.token.PollAt)
		}
		if err := p.save(tx, l); err != nil {
			return err
		}
		return p.updateDoubt(tx, l, failure)
	})
}

func (p *poll) read(l listedThread) error {
	repo, err := p.repoOf(l, false)
	if err != nil {
		return err
	}
	if repo.refusal != nil {
		return p.takeRefusal(l, repo.refusal)
	}
	since, err := p.since(l)
	if err != nil {
		return err
	}
	l.n.Repo = repo.Repo
	readAt := p.token.ForgeTime(p.db.Now())
	changes, err := p.inbox.History(p.ctx, l.n, since)
	if slices.ContainsFunc(changes, func(c forge.Change) bool { return c.Action == forge.Moved }) {
		err = &rest.Error{Fault: rest.Missing} // It gets a notification of its own in its new place.
	}
	if isRefusal(err) {
		return p.takeRefusal(l, err)
	}
	if err != nil {
		return err
	}
	changes = slices.DeleteFunc(changes, func(c forge.Change) bool { return c.Validate() != nil || !c.HasThread() })
	if len(changes) == 0 {
		return p.readBriefly([]listedThread{l})
	}
	if !p.hasTeams && slices.ContainsFunc(changes, namesTeam) {
		if _, err := p.readTeams(); p.unlessMinor(err) != nil {
			return err
		}
	}
	return p.applyHistory(l, forge.CutExcerpts(p.connection, changes), readAt)
}

// since is where the next reading of a history begins: before both what has been stored and what has been told.
func (p *poll) since(l listedThread) (model.Time, error) {
	if l.ThreadID == 0 || !l.HasHistory {
		return 0, nil
	}
	thread, err := db.OrZero(p.db.Thread(p.ctx, l.ThreadID))
	return max(0, min(l.NewsAt, thread.UpdatedAt).Add(-activity.SameEventSlack)), model.Wrap(err, "read thread %d", l.ThreadID)
}

// takeRefusal is for a thread that the token may not read.
func (p *poll) takeRefusal(l listedThread, refusal error) error {
	if p.mayShowTitle(l) {
		l.IsTitleOnly = true
		return p.readBriefly([]listedThread{l})
	}
	return p.hideOrRetry(l, refusal)
}

func (p *poll) hideOrRetry(l listedThread, refusal error) error {
	switch {
	case p.isTokenShort(l):
		return p.hide(l)
	case p.isLost(l, refusal):
		return p.takeLoss(l)
	default:
		return p.retry(l, refusal)
	}
}

// mayShowTitle tells whether a thread that the token may not read still gets a line. It does if only the token falls short, and not its owner.
func (p *poll) mayShowTitle(l listedThread) bool {
	hasBeenReadable := l.HasHistory || l.ThreadID != 0 && !l.IsTitleOnly
	return l.IsListed && (p.isTokenShort(l) || !hasBeenReadable && (l.Kind == model.Other || p.listsOnlyReadable()))
}

// listsOnlyReadable is false for Gitea and Forgejo, which may go on listing a thread to someone who has lost access to it.
func (p *poll) listsOnlyReadable() bool { return p.connection.Kind != model.Gitea }
