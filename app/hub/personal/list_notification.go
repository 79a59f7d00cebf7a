package personal

import (
	"cmp"
	"time"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

const (
	// usualLag is how long after a change its notification is dated, as a rule, and longestLag how long at most.
	usualLag   = time.Minute
	longestLag = 10 * time.Minute
	// followedLag is longestLag for the lists that are read by turns.
	followedLag = time.Hour
	// Forges date to the second, so more can happen under the same date. A thread is read only when its second has passed.
	secondPassed = 2 * time.Second
	// refusedPullRetry is the time between attempts at a pull request that the forge lists as open, and has refused to show.
	refusedPullRetry = 15 * time.Minute
)

// storeNotification stores what a list says of a thread, and makes it due if that has changed. listedAt is by the forge's clock.
func (p *poll) storeNotification(tx *db.Tx, token db.ForgeToken, n forge.Notification, listedAt model.Time) error {
	l, err := p.find(tx, n)
	if err != nil {
		return err
	}
	before := l
	var isDue bool
	if n.ID == "" {
		isDue = l.takeThread(token, n, tx.Now)
	} else {
		isDue = l.takeNotification(token, n)
	}
	if isDue && l.DueAt == 0 {
		if l.DueAt = tx.Now; !l.IsImport && listedAt.Sub(n.UpdatedAt).Abs() < secondPassed {
			l.DueAt = tx.Now.Add(min(secondPassed, p.interval()))
		}
	}
	if !isDue && (l.ID == 0 || l.NotifiedAt == before.NotifiedAt && l.IsUnread == before.IsUnread && l.IsListed == before.IsListed && l.MissedAt == before.MissedAt) {
		return nil
	}
	if before.IsUnread && !l.IsUnread || l.NotifiedAt != before.NotifiedAt {
		if err := p.readHere(tx, l.ThreadID, l.seenUntil()); err != nil {
			return err
		}
	}
	return p.save(tx, l)
}

// takeNotification takes an entry of the forge's inbox, and tells whether its thread has to be read.
func (l *listedThread) takeNotification(token db.ForgeToken, n forge.Notification) (isDue bool) {
	was := l.TokenThread
	hasMoved := n.UpdatedAt != was.NotifiedAt || n.ID != was.NotificationID
	if was.NotificationID == "" && !n.IsUnread && max(n.UpdatedAt, n.ReadAt) <= token.StartedAt {
		return false
	}
	// On GitLab a thread has several to-dos, and an older one comes to light when the newest is done.
	if n.ID != was.NotificationID && n.UpdatedAt < was.NotifiedAt {
		return false
	}
	n.IsFollowed = n.IsFollowed || l.n.IsFollowed
	l.NotificationID, l.NotifiedAt, l.IsUnread, l.IsListed = n.ID, n.UpdatedAt, n.IsUnread, true
	if n.IsUnread {
		l.MarkedAt = 0
	}
	isUnreadAgain := n.IsUnread && !was.IsUnread && was.NotificationID != ""
	isBack := was.ID != 0 && was.ThreadID == 0 && !was.IsListed && n.IsUnread
	if !hasMoved && !isUnreadAgain && !isBack {
		if l.n.Thread.Number != 0 {
			l.n = n
		}
		return false
	}
	l.n, l.IsUnreadAgain = n, n.IsUnread && (isUnreadAgain || was.IsUnreadAgain)
	// "Mark all as read" moves every date on Gitea, and must not have thousands of histories read.
	if !n.IsUnread && was.IsUnread && was.ThreadID != 0 && was.DueAt == 0 && !was.HasHistory && !n.IsPinned {
		l.SettledAt, l.NewsAt = l.NotifiedAt, max(l.NewsAt, l.seenUntil())
		return false
	}
	l.awaitNews(token, n)
	l.SettledAt = cmp.Or(l.SettledAt, n.UpdatedAt.Add(-usualLag))
	return true
}

// takeThread takes an entry of one of the forge's other lists, and tells whether its thread has to be read.
func (l *listedThread) takeThread(token db.ForgeToken, n forge.Notification, now model.Time) (isDue bool) {
	l.MissedAt = 0
	lacksHistory := !l.HasHistory
	if l.ThreadID == 0 || l.IsTitleOnly {
		lacksHistory = l.IsBrief || now.Sub(l.CheckedAt) >= refusedPullRetry
	}
	if l.ID != 0 && n.UpdatedAt <= l.ThreadAt && !lacksHistory {
		return false
	}
	if l.NotificationID == "" || l.n.Thread.Number == 0 {
		l.n = n
	}
	l.ThreadAt, l.IsBrief, l.n.IsFollowed = n.UpdatedAt, false, l.n.IsFollowed || n.IsFollowed
	if l.ID == 0 {
		l.IsImport, l.NewsAt = token.ListedAt == 0, max(token.StartedAt, min(token.ListedAt, n.UpdatedAt).Add(-followedLag))
	}
	l.IsNews = l.IsNews || n.IsFollowed
	return true
}

// awaitNews records that the next reading is to tell the owner what it finds, and from what time on.
func (l *listedThread) awaitNews(token db.ForgeToken, n forge.Notification) {
	isOld := token.ListedAt == 0 || n.UpdatedAt < max(token.StartedAt, token.ListedAt.Add(-longestLag))
	switch {
	case l.IsNews && l.DueAt != 0: // The last news has not been read yet.
		l.IsBrief = l.IsBrief && n.UpdatedAt <= token.StartedAt
	case l.ThreadID == 0 && isOld:
		l.IsImport, l.IsBrief, l.NewsAt = true, token.ListedAt == 0, 0
	case l.NewsAt == 0 || !l.n.IsFollowed:
		// What happened long before the last listing, and was not in it, is not news by the forge's own rules.
		l.NewsAt = max(l.NewsAt, token.StartedAt, min(token.ListedAt, n.UpdatedAt).Add(-longestLag))
	}
	l.IsNews = true
}
