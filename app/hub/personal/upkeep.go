package personal

import (
	"fmt"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/hub/activity"
	"belfry/app/hub/ingest"
	"belfry/db"
)

const (
	// catchUpExplorations is enough to go round all of GitLab's lists of followed threads.
	catchUpExplorations = 9
	// searchLag is how long a forge's search may take to find a new review request.
	searchLag = 4 * time.Minute
)

// doUpkeep spends a poll's second request, by turns, on something that the forge's inbox does not say.
func (p *poll) doUpkeep() error {
	turns := []func() error{p.listRequests, p.explore, p.checkNext, p.listOwnPulls, p.explore}
	err := p.write(func(_ *db.Tx, k *db.ForgeToken) error {
		k.Turn = (k.Turn + 1) % int64(len(turns))
		return nil
	})
	if err != nil {
		return err
	}
	return p.unlessMinor(turns[p.token.Turn]())
}

func (p *poll) doAllUpkeep() error {
	steps := []func() error{p.listRequests, p.listOwnPulls}
	if p.token.IsCatchingUp {
		steps = append(steps, slices.Repeat([]func() error{p.explore}, catchUpExplorations)...)
	}
	for _, step := range steps {
		if err := p.unlessMinor(step()); err != nil {
			return err
		}
	}
	return nil
}

// unlessMinor logs and drops the failure of a call that the poll can do without.
func (p *poll) unlessMinor(err error) error {
	if err == nil || rest.Halts(err) {
		return err
	}
	p.log.Info("a request of a poll failed", "token", p.token.ID, "connection", p.connection.Name, "error", err)
	return nil
}

func (p *poll) explore() error {
	listing, err := p.inbox.Explore(p.ctx, forge.Cursor(p.token.Cursor))
	if err != nil || listing.Cursor == "" {
		return err
	}
	return p.storeListing(listing, func(*db.ForgeToken) {})
}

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

// endTeamRequests withdraws requests to a team that the forge no longer lists, though no history says that they have
// ended. One member's review ends such a request, and a person's own token does not show who else is a member.
func (p *poll) endTeamRequests(lapsed []db.TokenRequestsRow) error {
	teams, err := p.readTeams() // It may be the owner who has left the team.
	if err != nil {
		return err
	}
	return p.store(func(tx *db.Tx) error {
		for _, request := range lapsed {
			team, err := db.OrZero(tx.TeamByID(p.ctx, request.TeamID))
			if err != nil {
				return fmt.Errorf("read team %d: %w", request.TeamID, err)
			}
			thread, err := db.OrZero(tx.Thread(p.ctx, request.TokenThread.ThreadID))
			if err != nil {
				return fmt.Errorf("read thread %d: %w", request.TokenThread.ThreadID, err)
			}
			if !thread.IsPersonal || !slices.ContainsFunc(teams, func(m forge.Membership) bool { return m.ID == team.ForgeID }) {
				continue
			}
			action := p.begin(tx, activity.Owner{UserID: p.token.UserID}, request.ChangedAt.Add(activity.SameEventSlack+time.Second))
			if err := action.WithdrawRequest(thread, activity.Reviewer{Team: team.ID}); err != nil {
				return err
			}
		}
		return nil
	})
}

// readTeams stores the teams that the owner is in.
func (p *poll) readTeams() ([]forge.Membership, error) {
	p.hasTeams = true
	memberships, err := p.inbox.Teams(p.ctx)
	if err != nil {
		return nil, err
	}
	return memberships, p.store(func(tx *db.Tx) error {
		if err := tx.DeleteOwnMemberships(p.ctx, p.token.PersonID); err != nil {
			return fmt.Errorf("delete the teams of person %d: %w", p.token.PersonID, err)
		}
		resolver := ingest.NewPersonalResolver(p.ctx, tx, p.connection)
		for _, m := range memberships {
			org, err := resolver.Org(m.OrgID, ingest.CleanText(m.Org))
			if err != nil {
				return err
			}
			team, err := resolver.Team(org.ID, m.Team)
			if err != nil {
				return err
			}
			if err := tx.AddOwnMembership(p.ctx, team.ID, p.token.PersonID); err != nil {
				return fmt.Errorf("add person %d to team %d: %w", p.token.PersonID, team.ID, err)
			}
		}
		return nil
	})
}
