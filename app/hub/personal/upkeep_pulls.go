package personal

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// searchLag is how long a forge's search may take to find a new review request.
const searchLag = 4 * time.Minute

// round is an unfinished reading of the open pull requests in which the owner has one role. The zero round has yet to begin.
type round struct {
	BeganAt model.Time `json:"began_at"`
	// Pages have been read, and Total is the length of the list at the last of them.
	Pages int `json:"pages"`
	Total int `json:"total"`
	// Unseen has the ids of the token threads that Belfry expected in the list when the round began, and that no page has had so far.
	Unseen []int64 `json:"unseen,omitzero"`
	// MayHaveSkipped is set if the list is too long for a round, or has shrunk, which moves entries up to pages that have been read.
	MayHaveSkipped bool `json:"may_have_skipped,omitzero"`
}

// roundsOf has no rounds if it cannot read the stored ones, so that they begin again.
func roundsOf(token db.ForgeToken) (rounds map[forge.Role]round) {
	if json.Unmarshal([]byte(token.Rounds), &rounds) != nil || rounds == nil {
		return map[forge.Role]round{}
	}
	return rounds
}

func (p *poll) listOwnPulls() error { return p.continueRound(forge.AsAuthor) }

func (p *poll) listRequests() error { return p.continueRound(forge.AsReviewer) }

func (p *poll) continueRound(role forge.Role) error {
	_, err := p.readNextPage(role, roundsOf(p.token)[role])
	return err
}

// readWholeRound starts from the first page, whatever round was under way.
func (p *poll) readWholeRound(role forge.Role) error {
	r, err := p.readNextPage(role, round{})
	for err == nil && r.Pages > 0 {
		r, err = p.readNextPage(role, r)
	}
	return err
}

// readNextPage stores a page together with the round as it then stands, which is zero if that was its last page.
func (p *poll) readNextPage(role forge.Role, r round) (round, error) {
	page, err := p.inbox.OpenPulls(p.ctx, role, r.Pages+1)
	if err != nil {
		return round{}, err
	}
	if page.Pulls, err = p.withRepoIDs(page.Pulls); err != nil {
		return round{}, err
	}
	var lapsed []db.TokenRequestsRow
	err = p.write(func(tx *db.Tx, token *db.ForgeToken) error {
		for _, n := range page.Pulls {
			if err := p.storeNotification(tx, *token, n, 0); err != nil {
				return err
			}
		}
		expected, err := p.expectedPulls(tx, role)
		if err != nil {
			return err
		}
		if r = r.after(page, expected, tx.Now); !page.HasMore || r.Pages == forge.MaxPullPages {
			r.MayHaveSkipped = r.MayHaveSkipped || page.HasMore
			if lapsed, err = p.endRound(tx, r, expected); err != nil {
				return err
			}
			r = round{}
		}
		rounds := roundsOf(*token)
		rounds[role] = r
		text, err := json.Marshal(rounds)
		token.Rounds = string(text)
		return model.Wrap(err, "encode the rounds of own token %d", token.ID)
	})
	if err != nil || len(lapsed) == 0 {
		return r, err
	}
	return r, p.endTeamRequests(lapsed)
}

// expectedPulls is what the forge's list would have if Belfry were up to date. The owner's own pull requests come with no team and no date.
func (p *poll) expectedPulls(tx *db.Tx, role forge.Role) ([]db.TokenRequestsRow, error) {
	if role == forge.AsReviewer {
		requests, err := tx.TokenRequests(p.ctx, p.token.UserID, p.token.ID)
		return requests, model.Wrap(err, "list the review requests to user %d", p.token.UserID)
	}
	rows, err := tx.TokenOwnPulls(p.ctx, p.token.UserID, p.token.PersonID)
	if err != nil {
		return nil, fmt.Errorf("list the open pull requests of user %d: %w", p.token.UserID, err)
	}
	rows = slices.DeleteFunc(rows, func(row db.TokenThread) bool { return row.TokenID != p.token.ID })
	return model.Map(rows, func(row db.TokenThread) db.TokenRequestsRow { return db.TokenRequestsRow{TokenThread: row} }), nil
}

// after is the round once it has read a page.
func (r round) after(page forge.PullPage, expected []db.TokenRequestsRow, now model.Time) round {
	next := round{BeganAt: r.BeganAt, Pages: r.Pages + 1, Total: page.Total, MayHaveSkipped: r.MayHaveSkipped || page.Total < r.Total}
	if r.Pages == 0 {
		next.BeganAt = now
	}
	for _, e := range expected {
		row := e.TokenThread
		wasUnseen := r.Pages == 0 || slices.Contains(r.Unseen, row.ID)
		if wasUnseen && !slices.ContainsFunc(page.Pulls, func(n forge.Notification) bool { return isThreadOf(n, row) }) {
			next.Unseen = append(next.Unseen, row.ID)
		}
	}
	return next
}

// endRound has what a round lacks read again. It gives the requests to a team, on personal threads, that an earlier round has lacked too.
func (p *poll) endRound(tx *db.Tx, r round, expected []db.TokenRequestsRow) (lapsed []db.TokenRequestsRow, err error) {
	for _, e := range expected {
		row := e.TokenThread
		switch missedFor := r.BeganAt.Sub(row.MissedAt); {
		case !slices.Contains(r.Unseen, row.ID) || e.ChangedAt > r.BeganAt:
		case row.MissedAt == 0 || e.ChangedAt > row.MissedAt:
			if err := p.readAgain(tx, row); err != nil {
				return nil, err
			}
		case e.TeamID != 0 && e.IsPersonal && row.DueAt == 0 && !r.MayHaveSkipped && missedFor >= searchLag && missedFor < followedLag:
			lapsed = append(lapsed, e)
		}
	}
	return lapsed, nil
}

// readAgain is for a pull request that has dropped out of a list. No forge notifies people of their own reviews and merges.
func (p *poll) readAgain(tx *db.Tx, row db.TokenThread) error {
	l, err := listedThreadOf(row)
	if err != nil {
		return err
	}
	l.MissedAt, l.DueAt, l.IsNews = tx.Now, l.DueAt.Earlier(tx.Now), l.IsNews || l.n.IsFollowed
	return p.save(tx, l)
}
