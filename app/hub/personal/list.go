package personal

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

const (
	// importedInFull is how many of an import's notifications, the newest, have their history read. That takes
	// about three requests each, and GitHub allows 5,000 in an hour.
	importedInFull = 200
	// A poll is a catch-up if it comes this many intervals after the last, and no sooner than shortestCatchUp.
	catchUpIntervals = 10
	shortestCatchUp  = 10 * time.Minute
)

// list stores the notifications that have changed. An import and a catch-up read all the forge's other lists too, and it says if it did.
func (p *poll) list() (hasListedAll bool, err error) {
	var first forge.Listing
	for hasMore := true; hasMore; {
		listing, err := p.inbox.Poll(p.ctx, forge.Cursor(p.token.Cursor))
		if err != nil {
			return false, err
		}
		if first.Now == 0 {
			first.Now = cmp.Or(listing.Now, p.db.Now())
		}
		hasMore, first.Interval = listing.HasMore, max(first.Interval, listing.Interval)
		err = p.storeListing(listing, func(token *db.ForgeToken) {
			isLate := token.ListedAt != 0 && first.Now.Sub(token.ListedAt) > max(catchUpIntervals*p.interval(), shortestCatchUp)
			token.StartedAt, token.IsCatchingUp, token.IsListing = cmp.Or(token.StartedAt, first.Now), token.IsCatchingUp || isLate, token.IsListing || isLate
		})
		if err != nil {
			return false, err
		}
	}
	if hasListedAll = p.token.IsListing; hasListedAll {
		if err := p.listEverything(); err != nil {
			return false, err
		}
	}
	return hasListedAll, p.write(func(tx *db.Tx, token *db.ForgeToken) error {
		if token.IsImporting && token.IsListing {
			backlog, err := tx.TokenBacklog(p.ctx, token.ID)
			if err != nil {
				return fmt.Errorf("count what own token %d has to import: %w", token.ID, err)
			}
			token.ImportSize = backlog.ToImport
		}
		token.IsListing, token.ListedAt, token.PolledAt = false, first.Now, tx.Now
		token.IntervalMs = cmp.Or(first.Interval.Milliseconds(), token.IntervalMs)
		token.PollAt, err = p.nextPollAt(tx, *token)
		return err
	})
}

func (p *poll) listEverything() error {
	if p.token.IsImporting {
		err := p.store(func(tx *db.Tx) error {
			return model.Wrap(tx.ImportInFull(p.ctx, p.token.ID, importedInFull), "choose what own token %d imports in full", p.token.ID)
		})
		if err != nil {
			return err
		}
	}
	return p.doAllUpkeep()
}

// storeListing stores a listing together with its cursor, after begin has changed the token. Then it checks what the listing has lost.
func (p *poll) storeListing(listing forge.Listing, begin func(*db.ForgeToken)) error {
	notifications, err := p.withRepoIDs(listing.Notifications)
	if err != nil {
		return err
	}
	var vanished []listedThread
	var doubtfulRepos []int64
	err = p.write(func(tx *db.Tx, token *db.ForgeToken) error {
		begin(token)
		token.Cursor = cmp.Or(string(listing.Cursor), token.Cursor)
		for _, n := range notifications {
			if err := p.storeNotification(tx, *token, n, listing.Now); err != nil {
				return err
			}
		}
		if doubtfulRepos, err = p.deleteHidden(tx, listing.HiddenIDs); err != nil {
			return err
		}
		vanished, err = p.storeVanished(tx, listing.Spans, notifications)
		return err
	})
	if err != nil {
		return err
	}
	return p.checkAll(vanished, doubtfulRepos)
}

// storeVanished takes what the spans should have, and lack, as read. It lists those threads, since they may be hidden too.
func (p *poll) storeVanished(tx *db.Tx, spans []forge.Span, present []forge.Notification) (vanished []listedThread, err error) {
	for _, span := range spans {
		rows, err := tx.TokenThreadsInSpan(p.ctx, p.token.ID, max(span.After, 1), cmp.Or(span.Before, math.MaxInt64), span.HasRead)
		if err != nil {
			return nil, fmt.Errorf("list the threads of own token %d in a span: %w", p.token.ID, err)
		}
		for _, row := range rows {
			if slices.ContainsFunc(present, func(n forge.Notification) bool { return n.ID != "" && isThreadOf(n, row) }) {
				continue
			}
			l, err := listedThreadOf(row)
			if err != nil {
				return nil, err
			}
			if l.IsUnread, l.IsListed, l.CheckedAt = false, !span.HasRead, 0; row.IsUnread {
				if err := p.readHere(tx, l.ThreadID, l.seenUntil()); err != nil {
					return nil, err
				}
			}
			if err := p.save(tx, l); err != nil {
				return nil, err
			}
			l.hasVanished = true
			vanished = append(vanished, l)
		}
	}
	return vanished, nil
}

func isThreadOf(n forge.Notification, row db.TokenThread) bool {
	return n.Repo.ID == row.ForgeID && n.Thread.Kind == row.Kind && n.Thread.Number == row.Number
}
