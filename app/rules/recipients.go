package rules

import (
	"cmp"
	"slices"

	"belfry/app/model"
)

// Subscriber is someone who follows a thread.
type Subscriber struct {
	UserID         model.UserID   // none for a person on a forge who is not linked
	PersonID       model.PersonID // none for someone who watches the repository
	Reasons        model.Reasons
	IsUnsubscribed bool
}

// Recipients says who hears of an event, once each and in the order of their
// ids. A person may be listed more than once in subscribers. The addressed are those whom
// the event names; they hear only if they are among the subscribers, who may all read it.
func Recipients(event model.Event, addressed []model.Recipient, subscribers []Subscriber) []model.Recipient {
	named := make(map[model.UserID]model.Recipient, len(addressed))
	for _, r := range addressed {
		r.IsAddressed = true
		if other, ok := named[r.UserID]; !ok || outranks(r, other) {
			named[r.UserID] = r
		}
	}
	reach := ReachOf(event)

	var recipients []model.Recipient
	for _, s := range mergeSubscribers(subscribers) {
		if s.UserID == event.Actor.UserID {
			continue
		}
		if r, ok := named[s.UserID]; ok {
			recipients = append(recipients, r)
		} else if !s.IsUnsubscribed && reach.Covers(s.Reasons) {
			// What answers an event is addressed to those whom that event addressed.
			isAddressed := reach == AlreadyTold && (s.Reasons.Has(model.ReasonAuthor) || s.Reasons.Has(model.ReasonAssigned))
			recipients = append(recipients, model.Recipient{UserID: s.UserID, Reason: s.Reasons.Strongest(), IsAddressed: isAddressed})
		}
	}
	return recipients
}

// outranks prefers the stronger reason, and then being named directly to being named through a team.
func outranks(r, other model.Recipient) bool {
	return cmp.Or(cmp.Compare(r.Reason, other.Reason), cmp.Compare(r.Team, other.Team)) < 0
}

// ReachOf is who may hear of an event besides those whom it addresses.
func ReachOf(event model.Event) Reach {
	switch reach := RuleFor(event.Kind).Reach; {
	case event.IsEcho:
		return AddressedOnly
	case event.Details.IsOnDraft && reach == AllSubscribers:
		return Participants
	default:
		return reach
	}
}

// Covers tells whether someone who follows a thread for these reasons is within the reach.
func (r Reach) Covers(reasons model.Reasons) bool {
	return r != AddressedOnly && (r != Watchers || reasons.Has(model.ReasonWatching))
}

func mergeSubscribers(subscribers []Subscriber) []Subscriber {
	sorted := slices.Clone(subscribers)
	slices.SortFunc(sorted, func(a, b Subscriber) int { return cmp.Compare(a.UserID, b.UserID) })
	merged := sorted[:0]
	for _, s := range sorted {
		if last := len(merged) - 1; last >= 0 && merged[last].UserID == s.UserID {
			merged[last].Reasons |= s.Reasons
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}
