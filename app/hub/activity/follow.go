package activity

import (
	"cmp"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
)

// followers finds who hears of an event through a follow rule, apart from those whom isLeftOut picks.
// It also tells whether current paths could change who that is.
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
		rule, needsPaths := rules.Following(r.book.Of(user).Rules, subject.For(rules.AsFollower(user, "")), event.Details.IsOnDraft)
		if rule != nil {
			matched, filters[user] = append(matched, user), rule.Filter
		}
		if needsPaths {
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
	all = slices.Concat(recipients, followers)
	slices.SortFunc(all, func(a, b model.Recipient) int { return cmp.Compare(a.UserID, b.UserID) })
	return all, needsPaths, err
}

func isAmong(recipients []model.Recipient, user model.UserID) bool {
	_, isFound := slices.BinarySearchFunc(recipients, user, func(r model.Recipient, user model.UserID) int { return cmp.Compare(r.UserID, user) })
	return isFound
}
