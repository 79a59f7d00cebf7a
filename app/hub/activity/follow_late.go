package activity

import (
	"fmt"
	"slices"
	"time"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/app/rules"
)

// A thread can come to match a follow rule with no event, when it gets a label or its paths are read. Its followers are then told by an echo.

// RuleOnChange applies people's rules to a change of a thread, after whatever else happened has been announced. Recent events are
// decided again, and those whose follow rule the thread has come to match are told of it. before has no id if the team has not had the thread until now.
func (a Action) RuleOnChange(before, thread model.Thread) error {
	isNew := before.ID == 0
	if isNew {
		// This may be an old thread, and the change is taken to be what made it a draft or gave it its labels.
		// So a rule that asks about neither, such as repo:acme/api, does not tell of every old thread that is touched.
		before = thread
		before.Labels, before.IsDraft = "", false
	}
	if before.Labels == thread.Labels && before.Title == thread.Title && before.IsDraft == thread.IsDraft && before.State == thread.State && before.HasDiffOf(thread) {
		return nil
	}
	r, err := a.rulerOf(thread)
	if err != nil || r.facts == nil {
		return err
	}
	if !isNew && before.Labels != thread.Labels {
		if err := r.decideRecentAgain(); err != nil {
			return err
		}
	}
	old := r.facts.With(before)
	if !before.HasDiffOf(thread) && !thread.Repo.Local() { // The new head's may have been read before its news came.
		old.Paths = model.ChangedPaths{Age: model.PathsUnread}
	}
	return r.followThread(old)
}

// followFailure is for a pull request whose checks have begun to fail.
func (a Action) followFailure(pull model.Thread) error {
	r, err := a.rulerOf(pull)
	if err != nil || r.facts == nil {
		return err
	}
	old := r.facts.With(pull)
	old.IsFailing = false
	return r.followThread(old)
}

// FollowPaths tells of a pull request to those whose follow rule its new paths match.
func (a Action) FollowPaths(pull model.Thread) error {
	r, err := a.rulerOf(pull)
	if err != nil || r.facts == nil {
		return err
	}
	old := r.facts.With(pull)
	old.Paths = model.ChangedPaths{Age: model.PathsUnread}
	return r.followThread(old)
}

// followThread echoes a thread's opening to the followers who have not heard of it, unless they followed it before the change.
func (r ruler) followThread(before *filter.Facts) error {
	thread := r.facts.Thread
	if len(r.book.Followers) == 0 || r.IsQuiet || thread.State != model.Open || thread.Kind == model.Release || openings[thread.Kind] == "" {
		return nil
	}
	if isToCome, err := r.isOpeningToCome(thread); err != nil || isToCome {
		return err
	}
	opening := openingOf(thread)
	opening.Actor, opening.HappenedAt, opening.Details.IsOnDraft = r.facts.Author, r.At, thread.IsDraft
	told, err := r.tx.UsersToldOfThread(r.ctx, thread.ID)
	if err != nil {
		return fmt.Errorf("list who has heard of thread %d: %w", thread.ID, err)
	}
	followers, needsPaths, err := r.followers(opening, func(user model.UserID) bool {
		_, isTold := slices.BinarySearch(told, user)
		return isTold || user == r.Actor.UserID
	})
	if err != nil {
		return err
	}
	followers = slices.DeleteFunc(followers, func(to model.Recipient) bool {
		rule, _ := rules.Following(r.book.Of(to.UserID).Rules, before.OfEvent(opening).For(to), before.Thread.IsDraft)
		return rule != nil
	})
	if needsPaths {
		if err := r.wantPathsForChange(thread); err != nil {
			return err
		}
	}
	if followers, err = r.withoutRepeatsInDone(opening, followers); err != nil {
		return err
	}
	return r.echoTo(opening, followers)
}

// Gitea sends a new thread's labels before its opening, but not by more than this.
const openingLag = time.Minute

// isOpeningToCome tells whether to leave the followers to the opening itself, which also knows whom it mentions.
func (r ruler) isOpeningToCome(thread model.Thread) (bool, error) {
	if thread.IsDraft || r.At.Sub(thread.CreatedAt) > openingLag {
		return false, nil
	}
	wasOpened, err := r.wasOpened(thread)
	return !wasOpened, err
}

// withoutRepeatsInDone leaves out the followers who have the thread in Done by a rule, and whose rules would send it there again.
func (r ruler) withoutRepeatsInDone(opening model.Event, followers []model.Recipient) ([]model.Recipient, error) {
	if len(followers) == 0 {
		return nil, nil
	}
	withLine, err := r.tx.UsersWithLine(r.ctx, opening.Thread.ID)
	return slices.DeleteFunc(followers, func(to model.Recipient) bool {
		rule, _ := rules.Deciding(r.book.Of(to.UserID).Rules, r.facts.OfEvent(opening).For(to), false)
		return rules.Ruling{Rule: rule}.SendsToDone() && slices.Contains(withLine, to.UserID)
	}), model.Wrap(err, "list who has a line for thread %d", opening.Thread.ID)
}

// echoTo repeats an event for followers who were not known to be that when it happened.
func (r ruler) echoTo(event model.Event, followers []model.Recipient) (err error) {
	if len(followers) == 0 {
		return nil
	}
	event.IsEcho, event.CreatedAt, event.Details.Mentions = true, r.tx.Now, nil
	if event.ID, err = r.storeEvent(event, model.Omissions{IsRecorded: true}, standing{}); err != nil {
		return err
	}
	if r.Owner != nil { // Whose token brought the change makes no difference to them, and they do not count as its owner's news.
		r.Owner, r.OnEmit = nil, nil
	}
	return r.tell(event, followers, nil)
}

// withoutEchoed leaves out those to whom a follow rule has brought the event already, by an echo, unless it is addressed to them.
// That happens when a label arrives before the opening, or their own token brings what the team's webhook did.
func (a Action) withoutEchoed(event model.Event, recipients []model.Recipient) ([]model.Recipient, error) {
	if !slices.ContainsFunc(recipients, func(to model.Recipient) bool { return !to.IsAddressed }) {
		return recipients, nil
	}
	echoes, err := a.tx.EchoesOf(a.ctx, event.Thread.ID, event.Kind, event.Text.Kind, event.Text.Number)
	if err != nil {
		return nil, fmt.Errorf("list the echoes on thread %d: %w", event.Thread.ID, err)
	}
	for _, echo := range echoes {
		isOfDraft := event.Kind == model.PullOpened && echo.Details.IsOnDraft // That it is ready is still news.
		if isOfDraft || !happensOnce(event) && echo.HappenedAt.Sub(event.HappenedAt).Abs() > SameEventSlack {
			continue
		}
		rows, err := a.tx.NotificationsOfEvent(a.ctx, event.Thread.ID, echo.ID)
		if err != nil {
			return nil, fmt.Errorf("list who was told of event %d: %w", echo.ID, err)
		}
		followed := map[model.UserID]bool{}
		for _, row := range rows {
			followed[row.UserID] = !row.IsAddressed
		}
		recipients = slices.DeleteFunc(recipients, func(to model.Recipient) bool { return followed[to.UserID] && !to.IsAddressed })
	}
	return recipients, nil
}
