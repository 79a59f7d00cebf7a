package personal

import (
	"cmp"
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// checksAtOnce bounds the requests for threads whose access has come into doubt. The rest have their turn later.
const checksAtOnce = 20

// checkAll asks whether the owner may still read some threads and repositories.
func (p *poll) checkAll(threads []listedThread, repos []int64) error {
	threads = slices.DeleteFunc(threads, func(l listedThread) bool { return l.ThreadID == 0 || l.DueAt != 0 })
	if len(threads) > checksAtOnce { // Then one has to stand for its repository.
		slices.SortFunc(threads, func(a, b listedThread) int { return cmp.Compare(a.ForgeID, b.ForgeID) })
		threads = slices.CompactFunc(threads, func(a, b listedThread) bool { return a.ForgeID == b.ForgeID })
	}
	for _, l := range threads[:min(len(threads), checksAtOnce)] {
		if err := p.unlessMinor(p.check(l)); err != nil {
			return err
		}
	}
	for _, repo := range slices.Compact(slices.Sorted(slices.Values(repos))) {
		if err := p.unlessMinor(p.checkRepo(repo)); err != nil {
			return err
		}
	}
	return nil
}

// checkDoubted checks the threads that are in doubt until this poll.
func (p *poll) checkDoubted() error {
	rows, err := p.db.DoubtedTokenThreads(p.ctx, p.token.ID, checksAtOnce)
	if err != nil {
		return fmt.Errorf("list the doubted threads of own token %d: %w", p.token.ID, err)
	}
	for _, row := range rows {
		if err := p.unlessMinor(p.checkRow(row)); err != nil {
			return err
		}
	}
	return nil
}

func (p *poll) checkNext() error {
	row, err := db.OrZero(p.db.TokenThreadToCheck(p.ctx, p.token.ID, p.connection.ID))
	if err != nil || row.ID == 0 {
		return model.Wrap(err, "choose a thread for own token %d to check", p.token.ID)
	}
	return p.checkRow(row)
}

func (p *poll) checkRow(row db.TokenThread) error {
	l, err := listedThreadOf(row)
	if err != nil {
		return err
	}
	return p.check(l)
}

// check asks the forge for a thread, in one request. It hides one that the owner may no longer read, and has one read that has changed or come back.
func (p *poll) check(l listedThread) error {
	var thread forge.Thread
	var failure error
	switch isTitleOnly := l.IsTitleOnly || p.isTokenShort(l); {
	case l.ForgeID == accountRepoID:
		return nil
	case isTitleOnly && (l.isHidden() || !l.IsListed || l.DoubtedAt == untilNextPoll), l.DoubtedAt != 0 && p.repos[l.ForgeID].isMissing():
		return p.hide(l)
	case isTitleOnly: // The forge's list is all the proof that there can be.
	case l.Kind == model.Other:
		_, failure = p.inbox.Repo(p.ctx, l.ForgeID)
	default:
		thread, failure = p.inbox.Describe(p.ctx, l.n)
	}
	if !l.isHidden() && p.isLost(l, failure) {
		return p.takeLoss(l)
	}
	if err := p.store(func(tx *db.Tx) error { return p.storeCheck(tx, l, thread, failure) }); err != nil {
		return err
	}
	return failure
}

func (p *poll) storeCheck(tx *db.Tx, asked listedThread, thread forge.Thread, failure error) error {
	l, err := p.find(tx, asked.n)
	if err != nil || l.ID == 0 {
		return err
	}
	if l.CheckedAt = tx.Now; l.ThreadID != 0 && l.HasHistory && l.ThreadAt != 0 && thread.UpdatedAt > l.ThreadAt {
		l.DueAt, l.ThreadAt, l.IsNews = tx.Now, thread.UpdatedAt, l.IsNews || l.n.IsFollowed
	}
	if err := p.save(tx, l); err != nil {
		return err
	}
	if asked.isHidden() && failure == nil {
		return model.Wrap(tx.RestoreTokenRepo(p.ctx, tx.Now, p.token.ID, l.ForgeID), "show forge repository %d to user %d again", l.ForgeID, p.token.UserID)
	}
	return p.updateDoubt(tx, asked, failure)
}

// updateDoubt takes the forge's answer for a thread. A doubt that has come up since the row was read is newer, and stays.
func (p *poll) updateDoubt(tx *db.Tx, l listedThread, failure error) error {
	doubtedAt := l.DoubtedAt
	switch {
	case failure == nil:
		doubtedAt = 0
	case rest.Is(failure, rest.Missing):
		doubtedAt = untilNextPoll
	case rest.Is(failure, rest.Forbidden) && doubtedAt == 0:
		doubtedAt = tx.Now
	}
	if doubtedAt == l.DoubtedAt {
		return nil
	}
	p.nudge(tx, p.token.UserID)
	return model.Wrap(tx.SetTokenThreadDoubt(p.ctx, doubtedAt, l.ID, int64(l.DoubtedAt)), "record the forge's answer for token thread %d", l.ID)
}
