package activity

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/app/rules"
)

// A follow rule brings its owner each event that it matches, as watching would. A thread can also come to match
// with no event, when it gets a label or its paths are read. Its followers are then told by an echo.

// openingLag is how long after a thread was opened the forge may still send other changes to it before the opening.
const openingLag = time.Minute

// followers finds who hears of an event through a follow rule, apart from those whom isLeftOut picks.
// It also tells whether someone else may, once the paths have been read.
func (r ruler) followers(event model.Event, isLeftOut func(model.UserID) bool) (found []model.Recipient, needsPaths bool, err error) {
	if r.facts == nil || event.Thread.IsPersonal || !rules.ReachesFollowers(event) {
		return nil, false, nil
	}
	subject, filters := r.facts.OfEvent(event), map[model.UserID]string{}
	var matched, undecided []model.UserID
	for _, user := range r.book.Followers {
		if user == event.Actor.UserID || isLeftOut(user) {
			continue
		}
		if rule, mayMatch := rules.Following(r.book.Of(user).Rules, subject.For(rules.AsFollower(user, "")), event.Details.IsOnDraft); rule != nil {
			matched, filters[user] = append(matched, user), rule.Filter
		} else if mayMatch {
			undecided = append(undecided, user)
		}
	}
	if matched, err = r.tx.FollowersAmong(r.ctx, event, matched, len(matched)); err == nil {
		undecided, err = r.tx.FollowersAmong(r.ctx, event, undecided, 1)
	}
	found = model.Map(matched, func(user model.UserID) model.Recipient { return rules.AsFollower(user, filters[user]) })
	return found, len(undecided) > 0, model.Wrap(err, "check which followers may read thread %d", event.Thread.ID)
}

// withFollowers adds an event's followers to its recipients, which are in the order of their ids and stay so.
func (r ruler) withFollowers(event model.Event, recipients []model.Recipient) (all []model.Recipient, needsPaths bool, err error) {
	followers, needsPaths, err := r.followers(event, func(user model.UserID) bool { return isAmong(recipients, user) })
	if len(followers) == 0 {
		return recipients, needsPaths, err
	}
	all = append(recipients, followers...)
	slices.SortFunc(all, func(a, b model.Recipient) int { return cmp.Compare(a.UserID, b.UserID) })
	return all, needsPaths, err
}

func isAmong(recipients []model.Recipient, user model.UserID) bool {
	_, isFound := slices.BinarySearchFunc(recipients, user, func(r model.Recipient, user model.UserID) int { return cmp.Compare(r.UserID, user) })
	return isFound
}

// FollowChange tells of a thread to those whose follow rule it has come to match. Call it after announcing
// whatever else happened. before has no id if the team has not had the thread until now.
func (a Action) FollowChange(before, thread model.Thread) error {
	if before.ID == 0 { // Whatever else a rule asks about is no news of an old thread.
		before = thread
		before.Labels, before.IsDraft = "", false
	}
	isSame := before.Labels == thread.Labels && before.Title == thread.Title && before.IsDraft == thread.IsDraft && before.State == thread.State
	hasMoved := before.HeadSHA != thread.HeadSHA || before.BaseBranch != thread.BaseBranch
	if isSame && !hasMoved {
		return nil
	}
	r, err := a.rulerOf(thread)
	if err != nil || len(r.book.Followers) == 0 {
		return err
	}
	return r.followThread(r.facts.With(before))
}

// FollowPaths is FollowChange for a pull request that has new paths. They are the news, so a rule that asks about none does not count.
func (a Action) FollowPaths(pull model.Thread) error {
	r, err := a.rulerOf(pull)
	if err != nil || len(r.book.Followers) == 0 {
		return err
	}
	old := r.facts.With(pull)
	old.Paths = model.ChangedPaths{Age: model.PathsUnread}
	return r.followThread(old)
}

// followThread echoes a thread's opening to the followers who have not heard of it, unless they followed it before the change.
func (r ruler) followThread(before *filter.Facts) error {
	thread := r.facts.Thread
	if canFollow, err := r.canFollowLate(thread); err != nil || !canFollow {
		return err
	}
	opening := openingOf(thread)
	opening.Actor, opening.HappenedAt, opening.Details.IsOnDraft = r.facts.Author, r.At, thread.IsDraft
	told, err := r.tx.UsersToldOfThread(r.ctx, thread.ID)
	if err != nil {
		return fmt.Errorf("list who has heard of thread %d: %w", thread.ID, err)
	}
	followers, needsPaths, err := r.followers(opening, func(user model.UserID) bool {
		if _, isTold := slices.BinarySearch(told, user); isTold || user == r.Actor.UserID {
			return true
		}
		rule, _ := rules.Following(r.book.Of(user).Rules, before.OfEvent(opening).For(rules.AsFollower(user, "")), before.Thread.IsDraft)
		return rule != nil
	})
	if err != nil {
		return err
	}
	if needsPaths {
		if err := r.awaitPathsAsNews(thread); err != nil {
			return err
		}
	}
	if followers, err = r.withoutRepeatsInDone(opening, followers); err != nil {
		return err
	}
	return r.echoTo(opening, followers)
}

// canFollowLate is false for a thread that is over, and for one whose opening is still to come and will tell its followers.
func (r ruler) canFollowLate(thread model.Thread) (bool, error) {
	if r.IsQuiet || thread.IsPersonal || thread.State != model.Open || thread.Kind == model.Release || openings[thread.Kind] == "" {
		return false, nil
	}
	if thread.IsDraft {
		return true, nil
	}
	isOwed, err := r.tx.OwesEvents(r.ctx, thread.ID, openings[thread.Kind])
	if err != nil {
		return false, fmt.Errorf("check whether the team is owed the opening of thread %d: %w", thread.ID, err)
	}
	wasOpened, err := r.tx.HasAnnouncedState(r.ctx, thread.ID, model.Open)
	return wasOpened && !isOwed || r.At.Sub(thread.CreatedAt) > openingLag, model.Wrap(err, "check whether thread %d has been announced", thread.ID)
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
