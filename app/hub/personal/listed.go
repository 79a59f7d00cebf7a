package personal

import (
	"encoding/json"
	"fmt"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// accountRepoID is the forge id of the repository that holds the notifications which belong to none.
const accountRepoID = -1

// listedThread is a row of token_threads, with its notification.
type listedThread struct {
	db.TokenThread
	n forge.Notification
	// hasVanished is set if this turn's listing has lacked it.
	hasVanished bool
}

// listedThreadOf gives no notification for a thread that is hidden for good.
func listedThreadOf(row db.TokenThread) (listedThread, error) {
	l := listedThread{TokenThread: row}
	if len(row.Notification) == 0 {
		return l, nil
	}
	return l, model.Wrap(json.Unmarshal(row.Notification, &l.n), "read the notification of token thread %d", row.ID)
}

// find gives a notification's row. One that has yet to be stored has no ID.
func (p *poll) find(tx *db.Tx, n forge.Notification) (listedThread, error) {
	row, err := db.OrZero(tx.TokenThread(p.ctx, p.token.ID, n.Repo.ID, n.Thread.Kind, n.Thread.Number))
	if err != nil {
		return listedThread{}, fmt.Errorf("read a thread of own token %d: %w", p.token.ID, err)
	}
	row.ForgeID, row.Kind, row.Number = n.Repo.ID, n.Thread.Kind, n.Thread.Number
	return listedThreadOf(row)
}

// save keeps no word of a hidden thread, unless the forge still lists it as unread and so may show it again.
func (p *poll) save(tx *db.Tx, l listedThread) (err error) {
	if l.Notification = []byte{}; l.n.Thread.Number != 0 && (!l.isHidden() || l.IsListed && l.IsUnread) {
		if l.Notification, err = json.Marshal(l.n); err != nil {
			return fmt.Errorf("encode a notification of own token %d: %w", p.token.ID, err)
		}
	}
	return model.Wrap(tx.SaveTokenThread(p.ctx, db.SaveTokenThreadParams{
		TokenID: p.token.ID, UserID: p.token.UserID, ForgeID: l.ForgeID, Kind: l.Kind, Number: l.Number, ThreadID: l.ThreadID,
		Notification: l.Notification, NotificationID: l.NotificationID, NotifiedAt: l.NotifiedAt, IsUnread: l.IsUnread, IsListed: l.IsListed, MarkedAt: l.MarkedAt,
		DueAt: l.DueAt, Attempts: l.Attempts, IsNews: l.IsNews, IsImport: l.IsImport, IsBrief: l.IsBrief, IsUnreadAgain: l.IsUnreadAgain,
		NewsAt: l.NewsAt, SettledAt: l.SettledAt, ThreadAt: l.ThreadAt, HasHistory: l.HasHistory, IsTitleOnly: l.IsTitleOnly,
		CheckedAt: l.CheckedAt, MissedAt: l.MissedAt,
	}), "save a thread of own token %d", p.token.ID)
}

func (l listedThread) isHidden() bool { return l.ThreadID == 0 && l.DueAt == 0 }

// isUnsettled tells whether the forge's inbox has had news of the thread since it was last read.
func (l listedThread) isUnsettled() bool { return l.NotifiedAt != l.SettledAt || l.IsUnreadAgain }

// seenUntil is the time before which the owner has read the thread on the forge. It is zero if
// they have not, or if it was Belfry that marked it: that mark may have covered news.
func (l listedThread) seenUntil() model.Time {
	switch {
	case l.IsUnread && l.n.ReadAt < l.NotifiedAt: // There has been news since.
		return l.n.ReadAt
	case l.NotificationID == "", l.IsUnread, l.n.IsPinned, l.NotifiedAt <= l.MarkedAt:
		return 0
	default:
		return max(l.NotifiedAt, l.n.ReadAt) + 1
	}
}

// readHere marks as read what the owner has read on the forge. That also keeps its waiting mail from being sent.
func (p *poll) readHere(tx *db.Tx, thread model.ThreadID, until model.Time) error {
	if until == 0 || thread == 0 {
		return nil
	}
	p.nudge(tx, p.token.UserID)
	if err := tx.ReadNotificationsBefore(p.ctx, thread, p.token.UserID, until); err != nil {
		return fmt.Errorf("mark the notifications of thread %d read: %w", thread, err)
	}
	return model.Wrap(tx.ReadLineIfAllRead(p.ctx, thread, p.token.UserID), "mark the line of thread %d read", thread)
}
