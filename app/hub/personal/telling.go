package personal

import (
	"slices"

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
	thread listed
	newsAt model.Time
}

func (p *poll) tellerOf(l listed, changes []forge.Change) teller {
	t := teller{token: p.token, thread: l, newsAt: l.NewsAt}
	if l.NewsAt != 0 {
		return t
	}
	// Nothing says which of an old thread's changes are unread. Those up to the owner's own last words are not.
	dated := slices.DeleteFunc(slices.Clone(changes), func(c forge.Change) bool { return c.Action == forge.Seen })
	if len(dated) > importedChanges {
		t.newsAt = dated[len(dated)-importedChanges].When()
	}
	for _, c := range dated {
		if c.Actor.ID == p.me.ID && (c.Action == forge.Commented || c.Action == forge.Reviewed) {
			t.newsAt = max(t.newsAt, c.When())
		}
	}
	t.newsAt = max(t.newsAt, l.n.ReadAt, 1)
	return t
}

func (t teller) ownerOf(c forge.Change) activity.Owner {
	at := c.When()
	isEdit := c.Action == forge.Edited || c.Action == forge.CommentEdited // It has only the date of its text.
	if isEdit {
		at = max(t.newsAt, t.thread.NotifiedAt, t.thread.ThreadAt)
	}
	// A review request that is still open is shown however old it is, and even if the forge's inbox does not have it.
	isRequest := c.Action == forge.ReviewRequested && c.Thread.State == model.Open && (!t.thread.HasHistory || at >= t.newsAt)
	switch {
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
