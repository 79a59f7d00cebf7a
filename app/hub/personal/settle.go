package personal

import (
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// findings is what the reading of a thread's history has found. It is zero if that was not read.
type findings struct {
	threadAt model.Time
	// These are of the last change. isLastOwn is set if its actor is the owner.
	lastAt    model.Time
	lastActor forge.Person
	isLastOwn bool
	// hadLine is set if the owner had been told of the thread before, and hasTold if this reading told them anything.
	hadLine, hasTold bool
}

func (p *poll) findingsIn(changes []forge.Change) (found findings) {
	for _, c := range changes {
		if found.threadAt = max(1, c.Thread.UpdatedAt); c.Action != forge.Seen && c.When() >= found.lastAt {
			found.lastAt, found.lastActor, found.isLastOwn = c.When(), c.Actor, c.Actor.ID == p.me.ID
		}
	}
	return found
}

// firstReasons make a notification one that is directed at the owner, if it is their first of the thread.
const firstReasons = model.Reasons(model.ReasonReviewRequested | model.ReasonAssigned | model.ReasonMentioned)

// settle ends the reading of a thread. It makes the owner's line agree with the forge's notification, and lets the marks go that waited for that.
func (p *poll) settle(tx *db.Tx, l listedThread, found findings) error {
	var err error
	switch {
	case l.NotificationID == "" && l.IsImport && found.hasTold && !found.hadLine: // The import has listed all that is unread.
		err = p.readHere(tx, l.ThreadID, p.token.StartedAt+1)
	case l.isUnsettled() && l.IsUnread:
		err = p.matchNotification(tx, l, found)
	case l.isUnsettled():
		err = p.readHere(tx, l.ThreadID, l.seenUntil())
	case l.IsUnread && found.isLastOwn && found.lastAt > l.NotifiedAt:
		// Answering reads a line. A forge does the same only for an answer that is given on its pages.
		err = model.Wrap(tx.QueueMark(p.ctx, p.token.UserID, model.MarkedRead, l.ThreadID), "queue a mark on thread %d", l.ThreadID)
	}
	if err != nil {
		return err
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

// need is what a line needs so that it agrees with a notification that is unread on the forge.
type need int

const (
	needsNothing need = iota
	needsUnread
	needsUpdate // no event stands for the notification
)

// isFor tells whether a notification is dated like the last change.
func (f findings) isFor(l listedThread) bool {
	return f.lastAt.Sub(l.NotifiedAt).Abs() <= activity.SameEventSlack
}

// needOf takes when the last thing happened that the owner has been told of, and the last that they have read.
func needOf(l listedThread, found findings, told, read model.Time) need {
	hasMoved, isLineRead := l.NotifiedAt != l.SettledAt, read == told
	wasReadThere := l.IsUnreadAgain || l.n.ReadAt >= l.SettledAt
	// Then the owner has marked it unread on the forge, or the forge has been slow to notify.
	isOldNews := !hasMoved || found.threadAt != 0 && (found.threadAt <= l.SettledAt || told >= l.NotifiedAt.Add(-usualLag))
	switch {
	case hasMoved && (l.n.Lead != "" || l.Kind == model.Other): // No history has such news.
		return needsUpdate
	case found.isFor(l) && found.isLastOwn && !l.IsImport && !wasReadThere: // What they did themselves has only moved its date.
		return needsNothing
	case told == 0:
		return needsUpdate
	case hasMoved && found.isLastOwn && found.lastAt > l.NotifiedAt && !l.IsImport: // They have answered since.
		return needsNothing
	case found.isFor(l) && hasMoved && !found.hasTold && isLineRead && found.lastAt > max(told, l.SettledAt): // Belfry tells nobody of it, as of a push.
		return needsUpdate
	case l.IsImport && !found.hadLine && isLineRead: // Their own answer has read the line, and the forge does not agree.
		return needsUnread
	case found.hasTold, told > l.SettledAt, isOldNews && !l.IsUnreadAgain:
		return needsNothing
	case isOldNews:
		return needsUnread
	default:
		return needsUpdate
	}
}

// matchNotification sees to it that an unread notification is not dropped.
func (p *poll) matchNotification(tx *db.Tx, l listedThread, found findings) error {
	told, read, err := p.latestNews(tx, l)
	if err != nil {
		return err
	}
	switch needOf(l, found, told, read) {
	case needsUnread:
		return p.unreadHere(tx, l)
	case needsUpdate:
		var actor forge.Person
		if found.isFor(l) && !found.isLastOwn && l.n.Lead == "" {
			actor = found.lastActor
		}
		return p.tellOfUpdate(tx, l, actor, l.n.IsAddressed || told == 0 && firstReasons&model.Reasons(l.n.Reason) != 0)
	default:
		return nil
	}
}

// tellOfUpdate tells the owner of the notification itself, unless the team's webhook has told them the same in other words.
func (p *poll) tellOfUpdate(tx *db.Tx, l listedThread, actor forge.Person, isAddressed bool) error {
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
	telling := t.telling(l.NotifiedAt)
	if thread.IsDraft && !isAddressed { // Nobody is mailed about a draft that does not address them.
		telling = activity.InInbox
	}
	action := p.begin(tx, t.owner(telling), l.NotifiedAt)
	if action.Actor, err = ingest.NewPersonalResolver(p.ctx, tx, p.connection).Person(actor); err != nil {
		return err
	}
	return action.TellOfUpdate(thread, l.n.Lead, isAddressed)
}

func (p *poll) unreadHere(tx *db.Tx, l listedThread) error {
	if l.IsImport { // Whatever it brings is unread on the forge, but the owner's rules know better.
		if isDone, err := tx.IsLineDoneByRule(p.ctx, l.ThreadID, p.token.UserID); err != nil || isDone {
			return model.Wrap(err, "check whether a rule sent thread %d to Done", l.ThreadID)
		}
	}
	shown, err := db.OrZero(tx.UnreadLineAgain(p.ctx, l.ThreadID, p.token.UserID))
	if err == nil && shown != 0 {
		p.nudge(tx, p.token.UserID)
		err = tx.UnreadNotification(p.ctx, l.ThreadID, p.token.UserID, shown)
	}
	return model.Wrap(err, "mark the line of thread %d unread", l.ThreadID)
}
