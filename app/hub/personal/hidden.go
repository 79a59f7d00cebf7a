package personal

import (
	"cmp"
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// checksPerListing bounds the requests that a listing causes by what it has lost. The rest have their turn in the upkeep.
const checksPerListing = 20

// deleteHidden deletes the threads that the forge lists without showing them, and lists their repositories.
func (p *poll) deleteHidden(tx *db.Tx, ids []string) (repos []int64, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	if repos, err = tx.DeleteTokenNotifications(p.ctx, p.token.ID, ids); err != nil || len(repos) == 0 {
		return nil, model.Wrap(err, "delete the hidden threads of own token %d", p.token.ID)
	}
	return repos, p.deleteLeftovers(p.ctx, tx)
}

// checkAll asks whether the owner may still read some threads and repositories.
func (p *poll) checkAll(threads []listed, repos []int64) error {
	threads = slices.DeleteFunc(threads, func(l listed) bool { return l.ThreadID == 0 || l.DueAt != 0 })
	if len(threads) > checksPerListing { // Then one has to stand for its repository.
		slices.SortFunc(threads, func(a, b listed) int { return cmp.Compare(a.ForgeID, b.ForgeID) })
		threads = slices.CompactFunc(threads, func(a, b listed) bool { return a.ForgeID == b.ForgeID })
	}
	for _, l := range threads[:min(len(threads), checksPerListing)] {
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

func (p *poll) checkNext() error {
	row, err := db.OrZero(p.db.TokenThreadToCheck(p.ctx, p.token.ID, p.connection.ID))
	if err != nil || row.ID == 0 {
		return model.Wrap(err, "choose a thread for own token %d to check", p.token.ID)
	}
	l, err := listedOf(row)
	if err != nil {
		return err
	}
	return p.check(l)
}

// check asks the forge for a thread, in one request. It hides one that the owner may no longer read, and has one read that has changed.
func (p *poll) check(l listed) error {
	if l.IsTitleOnly && l.IsListed || l.ForgeID == accountRepoID {
		return nil
	}
	var thread forge.Thread
	var failure error
	switch {
	case l.IsTitleOnly || p.repos[l.ForgeID].isHidden:
		return p.hide(l)
	case l.Kind == model.Other:
		_, failure = p.inbox.Repo(p.ctx, l.ForgeID)
	default:
		thread, failure = p.inbox.Describe(p.ctx, l.n)
	}
	if isHidden(failure) {
		return p.hideWithRepo(l)
	}
	err := p.store(func(tx *db.Tx) error {
		l, err := p.find(tx, l.n)
		if err != nil || l.ID == 0 {
			return err
		}
		if l.CheckedAt = tx.Now; l.HasHistory && l.ThreadAt != 0 && thread.UpdatedAt > l.ThreadAt {
			l.DueAt, l.ThreadAt, l.IsNews = tx.Now, thread.UpdatedAt, l.IsNews || l.n.IsFollowed
		}
		return p.save(tx, l)
	})
	if err != nil {
		return err
	}
	return failure
}

func (p *poll) hide(l listed) error {
	return p.store(func(tx *db.Tx) error { return p.saveHidden(tx, l) })
}

// saveHidden ends the owner's access to a thread. Its row stays, without a word of the thread, since some forges go on listing it.
func (p *poll) saveHidden(tx *db.Tx, l listed) error {
	l.ThreadID, l.n, l.DueAt, l.Attempts, l.HasHistory = 0, forge.Notification{}, 0, 0, !l.IsTitleOnly
	l.IsNews, l.IsImport, l.IsBrief = false, false, false
	if err := p.save(tx, l); err != nil {
		return err
	}
	return p.deleteLeftovers(p.ctx, tx)
}

func (p *poll) hideWithRepo(l listed) error {
	if err := p.hide(l); err != nil {
		return err
	}
	return p.unlessMinor(p.checkRepo(l.ForgeID))
}

// checkRepo hides all the threads of a repository, if the forge no longer shows that.
func (p *poll) checkRepo(id int64) error {
	if repo, err := p.askForRepo(id); err != nil || !repo.isHidden {
		return err
	}
	return p.store(func(tx *db.Tx) error {
		if err := tx.HideTokenRepo(p.ctx, tx.Now, p.token.ID, id); err != nil {
			return fmt.Errorf("hide forge repository %d from user %d: %w", id, p.token.UserID, err)
		}
		return p.deleteLeftovers(p.ctx, tx)
	})
}
