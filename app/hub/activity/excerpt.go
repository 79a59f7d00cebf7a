package activity

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// The team has one excerpt of a text, and so may each person whose own token has read it. That one is theirs alone,
// and they are shown it in place of the team's, until the team has a newer text. A text gets an excerpt only if
// an event tells of it, so these are called after the action that announces it.

// earlyEditKeptFor is how long an edit waits for the event of the text that it edits.
const earlyEditKeptFor = 24 * time.Hour

// Text is a description, a comment or a review, as it read at one time.
type Text struct {
	ID         model.TextID
	Author     model.PersonID
	URL        string
	IsInternal bool
	Passages   model.Passages
	At         model.Time
	// Line is set if the passages are those of this comment on a line of code, which stands in for a review without prose.
	Line int64
	// IsEdit is set if it comes from an edit, and IsListed if from the forge's list of a thread's texts.
	// Either replaces another text from the same second.
	IsEdit, IsListed bool
}

// excerptKeeper keeps the excerpts of one thread.
type excerptKeeper struct {
	Action
	thread   model.Thread
	owner    model.UserID
	erasures int64
}

// keeperOf says too whether the thread's excerpts are kept. That may have been turned off since the texts were cut.
func (a Action) keeperOf(thread model.Thread) (k excerptKeeper, isKept bool, err error) {
	if k = (excerptKeeper{Action: a, thread: thread}); a.Owner != nil {
		k.owner = a.Owner.UserID
	}
	if thread.Repo.Local() {
		return k, true, nil
	}
	keeping, err := a.tx.ExcerptKeeping(a.ctx, thread.Repo.ConnectionID)
	k.erasures = keeping.Erasures
	return k, keeping.IsKeepingExcerpts, model.Wrap(err, "check whether %s keeps excerpts", thread.Repo.FullName)
}

// KeepExcerpt stores the passages of a text, unless those of a newer one are stored.
func (a Action) KeepExcerpt(thread model.Thread, text Text) error {
	k, isKept, err := a.keeperOf(thread)
	if err != nil || !isKept {
		return err
	}
	stored, err := k.stored(text.ID)
	if err != nil {
		return err
	}
	hasEvent, err := k.hasEvent(text.ID)
	if err != nil {
		return err
	}
	if hasEvent || excerptOfOwner(stored, k.owner).ID != 0 {
		return k.keep(text, stored, hasEvent)
	}
	if !text.IsEdit && text.Line == 0 { // Only these can arrive before their event.
		return nil
	}
	// If it has been announced without an event, it is history or has been deleted, and none will come.
	isAnnounced, err := a.tx.IsNoteAnnounced(a.ctx, thread.ID, text.ID.Kind, text.ID.Number)
	if err != nil || isAnnounced {
		return model.Wrap(err, "check whether a note of thread %d has been announced", thread.ID)
	}
	return k.keep(text, stored, false)
}

// stored is the excerpts of a text: the team's, and those of own tokens.
func (k excerptKeeper) stored(text model.TextID) ([]db.Excerpt, error) {
	rows, err := k.tx.ExcerptsOfText(k.ctx, k.thread.ID, text.Kind, text.Number, k.erasures)
	return rows, model.Wrap(err, "read the excerpts of a %s of thread %d", text.Kind, k.thread.ID)
}

func (k excerptKeeper) hasEvent(text model.TextID) (has bool, err error) {
	switch {
	case k.thread.Repo.Local(): // It keeps the whole text anyway, and a draft has no event yet.
		return true, nil
	case text == Description:
		has, err = k.tx.HasEvents(k.ctx, k.thread.ID, k.owner)
	default:
		has, err = k.tx.HasEventOfText(k.ctx, k.thread.ID, text.Kind, text.Number, k.owner)
	}
	return has, model.Wrap(err, "look for the event of a %s of thread %d", text.Kind, k.thread.ID)
}

func excerptOfOwner(stored []db.Excerpt, owner model.UserID) db.Excerpt {
	if i := slices.IndexFunc(stored, func(x db.Excerpt) bool { return x.OwnerUserID == owner }); i >= 0 {
		return stored[i]
	}
	return db.Excerpt{}
}

func (t Text) replaces(x db.Excerpt) bool {
	if t.Line != x.LineNumber && x.ID != 0 && !t.IsListed { // A review's own prose comes before its line comments, and those go in order.
		return len(t.Passages) > 0 && t.Line < x.LineNumber
	}
	return t.At > x.EditedAt || t.At == x.EditedAt && (t.IsEdit || t.IsListed)
}

// keep takes all the stored excerpts of the text.
func (k excerptKeeper) keep(text Text, stored []db.Excerpt, hasEvent bool) error {
	old, team := excerptOfOwner(stored, k.owner), excerptOfOwner(stored, 0)
	if hasEvent && old.ExpiresAt != 0 {
		if err := k.tx.StopExcerptExpiry(k.ctx, old.ID); err != nil {
			return fmt.Errorf("keep excerpt %d: %w", old.ID, err)
		}
	}
	if !text.replaces(old) || !text.replaces(team) {
		return nil
	}
	passages, err := k.address(text.Passages)
	if err != nil {
		return err
	}
	if err := k.dropOutdated(text, passages, stored); err != nil {
		return err
	}
	// An edit that changes no passage still moves the date, so that an earlier edit cannot follow it.
	isKnown := !text.IsEdit && passages.Equal(old.Passages) && (old.ID == 0 || old.LineNumber == text.Line && cmp.Or(text.URL, old.URL) == old.URL && old.IsInternal == text.IsInternal)
	if old.ID == 0 && team.ID != 0 { // The owner needs one of their own only where the team's is another, or may be closed to them.
		isKnown = !team.IsInternal && team.Passages.For(k.owner) == passages.For(k.owner)
	}
	if isKnown {
		return nil
	}
	row := db.SaveExcerptParams{
		ThreadID: k.thread.ID, TextKind: text.ID.Kind, TextNumber: text.ID.Number, OwnerUserID: k.owner,
		ConnectionID: k.thread.Repo.ConnectionID, Erasures: k.erasures, AuthorID: cmp.Or(text.Author, old.AuthorID),
		URL: cmp.Or(text.URL, old.URL), IsInternal: text.IsInternal || old.IsInternal, Passages: passages, LineNumber: text.Line, EditedAt: text.At,
	}
	if !hasEvent {
		row.ExpiresAt = cmp.Or(old.ExpiresAt, k.tx.Now.Add(earlyEditKeptFor))
	}
	return model.Wrap(k.tx.SaveExcerpt(k.ctx, row), "store the excerpt of a %s of thread %d", text.ID.Kind, k.thread.ID)
}

// dropOutdated deletes the excerpts of own tokens that the team's text shows to have been edited since.
func (k excerptKeeper) dropOutdated(text Text, passages model.AddressedPassages, stored []db.Excerpt) error {
	for _, x := range stored {
		if k.owner != 0 || x.OwnerUserID == 0 || !text.replaces(x) || x.Passages.For(x.OwnerUserID) == passages.For(x.OwnerUserID) {
			continue
		}
		if err := k.tx.DeleteExcerpt(k.ctx, x.ID); err != nil {
			return fmt.Errorf("delete excerpt %d: %w", x.ID, err)
		}
	}
	return nil
}

// address finds who is shown each passage, and leaves out those that nobody is. Their own name counts before their team's.
func (k excerptKeeper) address(passages model.Passages) (model.AddressedPassages, error) {
	passages, err := k.fromFirstMention(passages)
	if err != nil {
		return nil, err
	}
	addressed := model.Map(passages, func(p model.Passage) model.AddressedPassage { return model.AddressedPassage{Text: p.Text} })
	if len(passages) <= 1 {
		return addressed, nil
	}
	isPlaced := map[model.UserID]bool{0: true}
	for _, wantsTeams := range []bool{false, true} {
		for i, passage := range passages {
			users, err := k.usersNamed(passage.Names, wantsTeams)
			if err != nil {
				return nil, err
			}
			for _, user := range users {
				if !isPlaced[user] && i > 0 {
					addressed[i].Users = append(addressed[i].Users, user)
				}
				isPlaced[user] = true
			}
		}
	}
	if k.owner != 0 {
		return model.AddressedPassages{{Text: model.AddressedPassages(addressed).For(k.owner)}}, nil
	}
	return append(addressed[:1], slices.DeleteFunc(addressed[1:], func(p model.AddressedPassage) bool { return p.Users == nil })...), nil
}

// fromFirstMention drops the passages before the first that names a person or a team, which @Override and
// @types/node do not. If there is no such passage, only the text's start is left.
func (k excerptKeeper) fromFirstMention(passages model.Passages) (model.Passages, error) {
	if len(passages) <= 1 {
		return passages, nil
	}
	for i, passage := range passages {
		for _, name := range passage.Names {
			if _, err := k.resolveMention(k.thread.Repo, name); !db.Missing(err) {
				return passages[i:], err
			}
		}
	}
	return passages[:1], nil
}

func (k excerptKeeper) usersNamed(names model.Mentions, wantsTeams bool) (users []model.UserID, err error) {
	for _, name := range names {
		if strings.Contains(name, "/") != wantsTeams {
			continue
		}
		found, err := k.resolveMention(k.thread.Repo, name)
		if err != nil && !db.Missing(err) {
			return nil, err
		}
		users = append(users, model.Map(found, func(to addressee) model.UserID { return to.person.UserID })...)
	}
	return users, nil
}
