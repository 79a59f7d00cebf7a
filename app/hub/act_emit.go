package hub

import (
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// addressee is someone whom an event names.
type addressee struct {
	person model.Person
	reason model.Reason
	team   string
}

// emit takes an event down the one path that all events take: subscriptions,
// recipients, their inboxes, mail and push, webhooks.
func (a act) emit(event model.Event, addressed ...addressee) error {
	event.Actor, event.HappenedAt, event.CreatedAt = a.actor, a.at, a.tx.Now
	named, err := a.subscribeAll(event, addressed)
	if err != nil || a.isQuiet {
		return err
	}
	event.ID, err = a.tx.InsertEvent(a.ctx, db.InsertEventParams{
		ThreadID: event.Thread.ID, Kind: event.Kind, ActorID: event.Actor.ID, Details: event.Details,
		IsEcho: event.IsEcho, IsInternal: event.IsInternal, HappenedAt: event.HappenedAt, CreatedAt: event.CreatedAt,
	})
	if err != nil {
		return err
	}
	if err := queueWebhooks(a.ctx, a.tx, event); err != nil {
		return err
	}
	subscribers, err := a.tx.Subscribers(a.ctx, event)
	if err != nil {
		return err
	}
	recipients := rules.Recipients(event, named, subscribers)
	if err := a.hub.planDeliveries(a.ctx, a.tx, event, recipients, subscribers); err != nil {
		return err
	}
	if a.onEmit != nil {
		a.onEmit(event.Kind, len(recipients))
	}
	a.hub.nudgeThread(a.tx, event.Thread.ID)
	a.hub.nudgeInboxes(a.tx, recipients...)
	return a.tx.Notify(a.ctx, event, recipients)
}

// subscribeAll subscribes the actor and the addressed, and returns those of
// the addressed who have an account.
func (a act) subscribeAll(event model.Event, addressed []addressee) ([]model.Recipient, error) {
	rule := rules.RuleFor(event.Kind)
	// Whoever marks a draft ready, or edits a text, is not thereby its author.
	if !event.IsEcho && (rule.ActorBecomes != model.ReasonAuthor || a.actor.ID == event.Thread.AuthorID) {
		if err := a.subscribe(event.Thread, a.actor.ID, rule.ActorBecomes); err != nil {
			return nil, err
		}
	}
	if rule.ToAuthor && !event.IsEcho {
		author, err := a.tx.Person(a.ctx, event.Thread.AuthorID)
		if err != nil {
			return nil, err
		}
		addressed = append(addressed, addressee{person: author, reason: model.ReasonAuthor})
	}
	var named []model.Recipient
	for _, to := range addressed {
		if err := a.subscribe(event.Thread, to.person.ID, to.reason); err != nil {
			return nil, err
		}
		if to.person.UserID != 0 {
			named = append(named, model.Recipient{UserID: to.person.UserID, Reason: to.reason, Team: to.team})
		}
	}
	return named, nil
}
