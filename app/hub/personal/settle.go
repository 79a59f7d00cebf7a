package personal

import (
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/db"
)

// findings is what the reading of a thread's history has found.
type findings struct {
	isRead bool
	// hasNews is set if the owner was told of something, or has done something themselves.
	hasNews  bool
	threadAt model.Time
}

// firstReasons make a notification one that is directed at the owner, if it is their first of the thread.
const firstReasons = model.Reasons(model.ReasonReviewRequested | model.ReasonAssigned | model.ReasonMentioned)

// settle ends the reading of a thread. It makes the owner's line agree with the forge's notification, and lets the marks go that waited for that.
func (p *poll) settle(tx *db.Tx, l listed, found findings) error {
	if l.NotificationID != "" && l.isUnsettled() {
		if err := p.matchNotification(tx, l, found); err != nil {
			return err
		}
		if err := p.readHere(tx, l); err != nil {
			return err
		}
	}
	if !l.n.IsFollowed { // A followed list may date a thread a moment early, to have it read once more.
		l.ThreadAt = max(l.ThreadAt, found.threadAt)
	}
	l.SettledAt, l.DueAt, l.Attempts = l.NotifiedAt, 0, 0
	l.IsNews, l.IsImport, l.IsBrief, l.IsUnreadAgain = false, false, false, false
	if err := p.save(tx, l); err != nil {
		return err
	}
	return model.Wrap(tx.WakeMarks(p.ctx, tx.Now, l.ThreadID, p.token.ID), "release the marks on thread %d", l.ThreadID)
}

// matchNotification sees to it that an unread notification is not dropped when no event stands for it.
func (p *poll) matchNotification(tx *db.Tx, l listed, found findings) error {
	if !l.IsUnread {
		return nil
	}
	latest, err := db.OrZero(tx.LatestNewsAt(p.ctx, l.ThreadID, p.token.UserID))
	if err != nil {
		return fmt.Errorf("read when user %d last had news of thread %d: %w", p.token.UserID, l.ThreadID, err)
	}
	hasMoved := l.NotifiedAt != l.SettledAt
	isInNoHistory := l.n.Lead != "" || l.Kind == model.Other
	// Without news in the thread itself, the owner has marked it unread on the forge.
	isOldNews := !hasMoved || latest >= l.NotifiedAt.Add(-usualLag) || found.isRead && found.threadAt <= l.SettledAt
	switch {
	case isInNoHistory && hasMoved, latest == 0 && !found.hasNews:
	case found.hasNews, latest > l.SettledAt:
		return nil
	case isOldNews && l.IsUnreadAgain:
		return p.unreadHere(tx, l)
	case isOldNews && (found.isRead || !hasMoved):
		return nil
	}
	return p.tellOfUpdate(tx, l, l.n.IsAddressed || latest == 0 && firstReasons&model.Reasons(l.n.Reason) != 0)
}

// tellOfUpdate tells the owner of the notification itself, unless the team's webhook has told them the same in other words.
func (p *poll) tellOfUpdate(tx *db.Tx, l listed, isAddressed bool) error {
	thread, err := tx.Thread(p.ctx, l.ThreadID)
	if err != nil {
		return fmt.Errorf("read thread %d: %w", l.ThreadID, err)
	}
	if len(l.n.AlsoToldAs) > 0 {
		told, err := tx.KindsToldInRepo(p.ctx, db.KindsToldInRepoParams{
			UserID: p.token.UserID, RepoID: thread.Repo.ID, ThreadID: thread.ID, IsAnyThread: l.Kind == model.Other,
			Since: l.NotifiedAt.Add(-longestLag), Until: l.NotifiedAt.Add(usualLag),
		})
		if err != nil || slices.ContainsFunc(told, func(kind model.EventKind) bool { return slices.Contains(l.n.AlsoToldAs, kind) }) {
			return model.Wrap(err, "list what user %d has been told of %s", p.token.UserID, thread.Repo.Slug)
		}
	}
	t := teller{token: p.token, thread: l, newsAt: l.NewsAt}
	return p.begin(tx, t.owner(t.telling(l.NotifiedAt)), l.NotifiedAt).TellOfUpdate(thread, l.n.Lead, isAddressed)
}

func (p *poll) unreadHere(tx *db.Tx, l listed) error {
	shown, err := db.OrZero(tx.UnreadLineAgain(p.ctx, l.ThreadID, p.token.UserID))
	if err == nil && shown != 0 {
		p.nudge(tx, p.token.UserID)
		err = tx.UnreadNotification(p.ctx, l.ThreadID, p.token.UserID, shown)
	}
	return model.Wrap(err, "mark the line of thread %d unread", l.ThreadID)
}
