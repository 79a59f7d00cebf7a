package personal

import (
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

// importedChanges is how many of a thread's changes, the latest, an import tells at most.
const importedChanges = 10

// teller decides how the owner is told of each change in one reading of a thread.
type teller struct {
	token  db.ForgeToken
	thread listedThread
	newsAt model.Time
	// drawnIn is the place in the history of the first change that can be news.
	drawnIn int
	// hadLine is set if the owner had been told of the thread before this reading.
	hadLine bool
}

// tellerOf works out from when on a history is news. isNew says that the token has not brought the thread before.
func (p *poll) tellerOf(tx *db.Tx, l listedThread, isNew bool, changes []forge.Change) (teller, error) {
	told, read, err := p.latestNews(tx, l)
	t := teller{token: p.token, thread: l, newsAt: max(l.NewsAt, read, 1), hadLine: told != 0}
	dated := slices.DeleteFunc(slices.Clone(changes), func(c forge.Change) bool { return c.Action == forge.Seen })
	// A forge notifies someone who does not watch of nothing before they are drawn in.
	if i := slices.IndexFunc(changes, p.involvesOwner); i >= 0 && isNew && l.n.Reason != model.ReasonWatching {
		t.drawnIn, t.newsAt = i, max(t.newsAt, changes[i].When())
	}
	if l.NewsAt != 0 {
		return t, err
	}
	// Nothing says which of an old thread's changes are unread. Those up to the owner's own last words are not.
	if t.newsAt = max(t.newsAt, told, l.n.ReadAt); len(dated) > importedChanges {
		t.newsAt = max(t.newsAt, dated[len(dated)-importedChanges].When())
	}
	for _, c := range dated {
		if c.Actor.ID == p.me.ID && (c.Action == forge.Commented || c.Action == forge.Reviewed) {
			t.newsAt = max(t.newsAt, c.When())
		}
	}
	return t, err
}

// latestNews is when the last thing happened that the owner has been told of on a thread, and the last that they have read.
func (p *poll) latestNews(tx *db.Tx, l listedThread) (told, read model.Time, err error) {
	latest, err := tx.LatestNews(p.ctx, l.ThreadID, p.token.UserID)
	return model.Time(latest.ToldAt), model.Time(latest.ReadAt), model.Wrap(err, "read when user %d last had news of thread %d", p.token.UserID, l.ThreadID)
}

// involvesOwner tells whether a change is the owner's, or names them, or a team that they may be in.
func (p *poll) involvesOwner(c forge.Change) bool {
	return c.Actor.ID == p.me.ID || namesTeam(c) ||
		slices.ContainsFunc(c.People, func(named forge.Person) bool {
			return named.ID == p.me.ID || strings.EqualFold(named.Login, p.me.Login)
		}) ||
		slices.ContainsFunc(mentionsIn(c), func(name string) bool { return strings.EqualFold(name, p.me.Login) })
}

func namesTeam(c forge.Change) bool {
	return len(c.Teams) > 0 || slices.ContainsFunc(mentionsIn(c), func(name string) bool { return strings.Contains(name, "/") })
}

func mentionsIn(c forge.Change) model.Mentions {
	if c.Action == forge.Opened || c.Action == forge.Edited {
		return c.Thread.Mentions
	}
	return c.Note.Mentions
}

// nextNewsAt is where news begins in the next reading, which sees a part of this history again.
func (t teller) nextNewsAt(readAt model.Time) model.Time {
	if t.drawnIn > 0 { // What came before that may have the same date.
		t.newsAt++
	}
	return max(t.newsAt, readAt.Add(-usualLag))
}

// ownerOf says how the change at a place in the history is told.
func (t teller) ownerOf(place int, c forge.Change) activity.Owner {
	at := c.When()
	isEdit := c.Action == forge.Edited || c.Action == forge.CommentEdited // It has only the date of its text.
	if isEdit {
		at = max(t.newsAt, t.thread.NotifiedAt, t.thread.ThreadAt)
	}
	// A review request that is still open is shown however old it is, and even if the forge's inbox does not have it.
	isRequest := c.Action == forge.ReviewRequested && c.Thread.State == model.Open && (!t.thread.HasHistory || at >= t.newsAt)
	switch {
	case place < t.drawnIn:
		return t.owner(activity.NotTold)
	case t.thread.IsNews && at >= t.newsAt, isRequest && at >= t.newsAt:
		return t.owner(t.telling(at))
	case isRequest:
		return t.owner(activity.InInbox)
	default:
		return t.owner(activity.NotTold)
	}
}

func (t teller) owner(telling activity.Telling) activity.Owner {
	return activity.Owner{UserID: t.token.UserID, Reason: t.thread.n.Reason, NewsAt: t.newsAt, Telling: telling}
}

// telling is how news from a time is told.
func (t teller) telling(at model.Time) activity.Telling {
	isImported := t.thread.IsImport && (at <= t.token.StartedAt || !t.token.IsImporting)
	switch {
	case isImported, at < t.token.StartedAt, at < t.thread.seenUntil():
		return activity.InInbox
	case t.token.IsCatchingUp:
		return activity.AfterCatchUp
	default:
		return activity.AsUsual
	}
}
