package activity

import (
	"cmp"

	"belfry/app/model"
	"belfry/app/rules"
)

// omissions says whom an event concerns but does not notify. The addressed come first, since
// that is what the history should say of someone who also follows the thread.
func omissions(event model.Event, addressed []addressee, subscribers, barred []rules.Subscriber, recipients []model.Recipient) model.Omissions {
	omitted := model.Omissions{IsRecorded: true}
	omit := func(person model.Person, as model.Reason, obstacle model.Obstacle) {
		if id := cmp.Or(model.PersonID(person.UserID), person.ID); id != 0 && id != event.Actor.ID && !isAmong(recipients, person.UserID) {
			omitted.Add(id, as, obstacle)
		}
	}
	for _, to := range addressed {
		omit(to.person, to.reason, cmp.Or(to.obstacle, obstacleOf(to.person.UserID)))
	}
	reach := rules.ReachOf(event)
	for _, s := range barred {
		if reach.Covers(s.Reasons) {
			omit(model.Person{ID: s.PersonID, UserID: s.UserID}, 0, obstacleOf(s.UserID))
		}
	}
	for _, s := range subscribers {
		if s.IsUnsubscribed && reach.Covers(s.Reasons) {
			omit(model.Person{UserID: s.UserID}, 0, model.ObstacleUnsubscribed)
		}
	}
	return omitted
}

// obstacleOf is the obstacle of someone who is not among the subscribers who may read an event.
func obstacleOf(user model.UserID) model.Obstacle {
	if user == 0 {
		return model.ObstacleNotLinked
	}
	return model.ObstacleNoAccess
}
