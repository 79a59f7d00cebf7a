package personal

import (
	"fmt"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/db"
)

// searchLag is how long a forge's search may take to find a new review request.
const searchLag = 4 * time.Minute

func (p *poll) listOwnPulls() error {
	return p.listOpenPulls(forge.AsAuthor, func(tx *db.Tx, isMissing func(db.TokenThread) bool) error {
		rows, err := tx.TokenOwnPulls(p.ctx, p.token.UserID, p.token.PersonID)
		if err != nil {
			return fmt.Errorf("list the open pull requests of user %d: %w", p.token.UserID, err)
		}
		for _, row := range rows {
			if isMissing(row) && row.MissedAt == 0 {
				if err := p.readAgain(tx, row); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (p *poll) listRequests() error {
	var lapsed []db.TokenRequestsRow
	err := p.listOpenPulls(forge.AsReviewer, func(tx *db.Tx, isMissing func(db.TokenThread) bool) error {
		requests, err := tx.TokenRequests(p.ctx, p.token.UserID, p.token.ID)
		if err != nil {
			return fmt.Errorf("list the review requests to user %d: %w", p.token.UserID, err)
		}
		for _, request := range requests {
			switch row := request.TokenThread; {
			case !isMissing(row):
			case row.MissedAt == 0 || request.ChangedAt > row.MissedAt:
				if err := p.readAgain(tx, row); err != nil {
					return err
				}
			case request.TeamID != 0 && row.DueAt == 0 && tx.Now.Sub(row.MissedAt) >= searchLag && tx.Now.Sub(row.MissedAt) < followedLag:
				lapsed = append(lapsed, request)
			}
		}
		return nil
	})
	if err != nil || len(lapsed) == 0 {
		return err
	}
	return p.endTeamRequests(lapsed)
}

// listOpenPulls stores the pull requests in which the owner has a role, and lets compare look for those that Belfry has and the list lacks.
func (p *poll) listOpenPulls(role forge.Role, compare func(tx *db.Tx, isMissing func(db.TokenThread) bool) error) error {
	found, err := p.inbox.OpenPulls(p.ctx, role)
	if err != nil {
		return err
	}
	if found, err = p.withRepoIDs(found); err != nil {
		return err
	}
	return p.store(func(tx *db.Tx) error {
		for _, n := range found {
			if err := p.storeNotification(tx, p.token, n, 0); err != nil {
				return err
			}
		}
		return compare(tx, func(row db.TokenThread) bool {
			return row.TokenID == p.token.ID && !slices.ContainsFunc(found, func(n forge.Notification) bool { return isThreadOf(n, row) })
		})
	})
}

// readAgain is for a pull request that has dropped out of a list. No forge notifies people of their own reviews and merges.
func (p *poll) readAgain(tx *db.Tx, row db.TokenThread) error {
	l, err := listedOf(row)
	if err != nil {
		return err
	}
	l.MissedAt, l.DueAt, l.IsNews = tx.Now, l.DueAt.Earlier(tx.Now), l.IsNews || l.n.IsFollowed
	return p.save(tx, l)
}
