package personal

import (
	"fmt"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

const (
	marksPerTurn = 50
	// The marks of this long can leave at once.
	markBurst = 20 * time.Second
	// markRetryPeriod is how long a mark that the forge fails to take is tried again.
	markRetryPeriod = 7 * 24 * time.Hour
)

// markPause is the time between marks once a burst is used up. GitHub limits writes far more strictly than reads.
func (p *poll) markPause() time.Duration {
	if p.connection.Kind == model.GitHub {
		return 2 * time.Second
	}
	return 200 * time.Millisecond
}

func (p *poll) sendMarks() error {
	for range marksPerTurn {
		if p.token.MarksAt > p.db.Now() {
			return nil
		}
		// Each is read just before it is sent, since its line may change at any moment.
		due, err := db.OrZero(p.db.DueMark(p.ctx, p.token.UserID, p.token.ID, p.db.Now()))
		if err != nil || due.TokenMark.ID == 0 {
			return model.Wrap(err, "find a mark for own token %d to send", p.token.ID)
		}
		if err := p.sendMark(due.TokenMark, standingMark(due)); err != nil {
			return err
		}
	}
	return nil
}

// standingMark is what is left of a mark, now that its line may have had news or an Undo. It is empty if nothing is.
func standingMark(due db.DueMarkRow) model.Mark {
	switch mark := due.TokenMark.Mark; {
	case mark.IsSubscription() && due.IsUnsubscribed == (mark == model.MarkedUnsubscribed):
		return mark
	case mark.IsSubscription(), !due.IsRead:
		return ""
	case due.IsDone:
		return mark
	default:
		return model.MarkedRead
	}
}

func (p *poll) sendMark(m db.TokenMark, mark model.Mark) error {
	if mark == "" {
		return p.store(func(tx *db.Tx) error { return p.deleteMark(tx, m) })
	}
	row, err := db.OrZero(p.db.TokenThreadOf(p.ctx, m.ThreadID, p.token.UserID))
	if err != nil {
		return fmt.Errorf("read the notification of thread %d: %w", m.ThreadID, err)
	}
	l, err := listedThreadOf(row)
	if err != nil {
		return err
	}
	// The team's webhook may have brought news that the next poll has yet to list.
	isEarly := l.ID == 0 || !mark.IsSubscription() && (l.DueAt != 0 || l.NotificationID == "" || mark == model.MarkedRead && !l.IsUnread)
	if isEarly {
		return p.store(func(tx *db.Tx) error { return p.setMarkDue(tx, m, 0) })
	}
	marked, failure := p.mark(l, mark)
	if rest.Halts(failure) && !rest.Is(failure, rest.Unreachable) {
		return failure
	}
	return p.write(func(tx *db.Tx, token *db.ForgeToken) error {
		token.MarksAt = max(token.MarksAt, tx.Now.Add(-markBurst)).Add(p.markPause())
		if rest.Is(failure, rest.Unreachable) { // The next poll shows whether it is the forge, or only this mark.
			token.MarksAt = max(token.MarksAt, token.PollAt)
		}
		if failure != nil {
			return p.takeFailedMark(tx, m, failure)
		}
		return p.takeSentMark(tx, m, mark, l, marked)
	})
}

func (p *poll) mark(l listedThread, mark model.Mark) (forge.Marked, error) {
	if mark.IsSubscription() && p.connection.Kind == model.Gitea { // Its route has the repository's name, which may have changed.
		repo, err := p.repoOf(l, false)
		if err != nil {
			return forge.Marked{}, err
		}
		l.n.Repo = repo.Repo
	}
	return p.inbox.Mark(p.ctx, l.n, mark)
}

func (p *poll) takeSentMark(tx *db.Tx, m db.TokenMark, mark model.Mark, l listedThread, marked forge.Marked) error {
	if marked.HasNews || marked.At == 0 && l.NotificationID == "" {
		return p.setMarkDue(tx, m, 0)
	}
	if err := p.deleteMark(tx, m); err != nil || mark.IsSubscription() {
		return err
	}
	l, err := p.find(tx, l.n)
	if err != nil || l.ID == 0 {
		return err
	}
	// Done takes a notification out of GitHub's list, and that must not look like lost access.
	l.IsUnread, l.MarkedAt = false, max(marked.At, l.NotifiedAt)
	l.IsListed = l.IsListed && (mark != model.MarkedDone || p.connection.Kind != model.GitHub || l.IsTitleOnly)
	return p.save(tx, l)
}

func (p *poll) takeFailedMark(tx *db.Tx, m db.TokenMark, failure error) error {
	isPassing := rest.Is(failure, rest.Broken, rest.Garbled, rest.Unreachable) && tx.Now.Sub(m.CreatedAt) < markRetryPeriod
	p.log.Warn("the forge did not take a mark", "token", p.token.ID, "mark", m.Mark, "error", rest.WithoutNames(failure), "retry", isPassing)
	if !isPassing {
		return p.deleteMark(tx, m)
	}
	m.Attempts++
	return p.setMarkDue(tx, m, tx.Now.Add(retryDelay(p.cfg.Backoff(), m.Attempts)))
}

// setMarkDue, without a time, keeps a mark until its thread is next read.
func (p *poll) setMarkDue(tx *db.Tx, m db.TokenMark, at model.Time) error {
	return model.Wrap(tx.SetMarkDue(p.ctx, at, m.Attempts, m.ID), "postpone mark %d", m.ID)
}

func (p *poll) deleteMark(tx *db.Tx, m db.TokenMark) error {
	return model.Wrap(tx.DeleteMark(p.ctx, m.ID), "delete mark %d", m.ID)
}
