package personal

import (
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

// findings is what the reading of a thread's history has found. It is zero if that was not read.
type findings struct {
	threadAt model.Time
	// lastAt is the time of the last change, and isLastOwn is set if that is the owner's.
	lastAt           model.Time
	isLastOwn        bool
	hadLine, hasTold bool
}

func (p *poll) findingsIn(changes []forge.Change) (found findings) {
	for _, c := range changes {
		if found.threadAt = max(1, c.Thread.UpdatedAt); c.Action != forge.Seen && c.When() >= found.lastAt {
			found.lastAt, found.isLastOwn = c.When(), c.Actor.ID == p.me.ID
		}
	}
	return found
}

// firstReasons make a notification one that is directed at the owner, if it is their first of the thread.
const firstReasons = model.Reasons(model.ReasonReviewRequested | model.ReasonAssigned | model.ReasonMentioned)

// settle ends the reading of a thread. It makes the owner's line agree with the forge's notification, and lets the marks go that waited for that.
func (p *poll) settle(tx *db.Tx, l listed, found findings) error {
	if l.NotificationID != "" && l.isUnsettled() {
		if err := p.readHere(tx, l.ThreadID, l.seenUntil()); err != nil {
			return err
		}
		if err := p.matchNotification(tx, l, found); err != nil {
			return err
		}
	}
	if l.NotificationID == "" && l.IsImport && found.hasTold && !found.hadLine { // The import has listed all that is unread.
		if err := p.readHere(tx, l.ThreadID, p.token.StartedAt+1); err != nil {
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
	told, read, err := p.latestNews(tx, l)
	if err != nil {
		return err
	}
	hasMoved, hasHistory := l.NotifiedAt != l.SettledAt, found.threadAt != 0
	isForLast := found.lastAt.Sub(l.NotifiedAt).Abs() <= activity.SameEventSlack
	switch {
	case hasMoved && (l.n.Lead != "" || l.Kind == model.Other): // No history has such news.
	case isForLast && found.isLastOwn && !l.IsImport && !l.IsUnreadAgain && l.n.ReadAt < l.SettledAt: // What they do themselves makes nothing unread.
		return nil
	case told == 0:
	case isForLast && hasMoved && read == told && found.lastAt > max(told, l.SettledAt): // Belfry tells nobody of such a change, as of a push.
	case found.hasTold, told > l.SettledAt:
		return nil
	case !hasMoved, hasHistory && (found.threadAt <= l.SettledAt || told >= l.NotifiedAt.Add(-usualLag)):
		// There is no news in the thread, so the owner has marked it unread on the forge, or the forge has been slow to notify.
		return p.unreadHere(tx, l)
	}
	return p.tellOfUpdate(tx, l, l.n.IsAddressed || told == 0 && firstReasons&model.Reasons(l.n.Reason) != 0)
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
	if !l.IsUnreadAgain {
		return nil
	}
	shown, err := db.OrZero(tx.UnreadLineAgain(p.ctx, l.ThreadID, p.token.UserID))
	if err == nil && shown != 0 {
		p.nudge(tx, p.token.UserID)
		err = tx.UnreadNotification(p.ctx, l.ThreadID, p.token.UserID, shown)
	}
	return model.Wrap(err, "mark the line of thread %d unread", l.ThreadID)
}
