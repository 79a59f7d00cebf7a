package activity

import (
	"belfry/app/hub/webhook"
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

// Emit takes an event down the one path that all events take: subscriptions,
// recipients, their inboxes, mail and push, webhooks.
func (a Action) Emit(event model.Event, addressed ...addressee) error {
	event.Actor, event.HappenedAt, event.CreatedAt = a.Actor, a.At, a.tx.Now
	named, err := a.subscribeAll(event, addressed)
	if err != nil || a.IsQuiet {
		return err
	}
	event.ID, err = a.tx.InsertEvent(a.ctx, db.InsertEventParams{
		ThreadID: event.Thread.ID, Kind: event.Kind, ActorID: event.Actor.ID, Details: event.Details,
		IsEcho: event.IsEcho, IsInternal: event.IsInternal, HappenedAt: event.HappenedAt, CreatedAt: event.CreatedAt,
	})
	if err != nil {
		return err
	}
	if err := webhook.QueueEvent(a.ctx, a.tx, event); err != nil {
		return err
	}
	subscribers, err := a.tx.Subscribers(a.ctx, event)
	if err != nil {
		return err
	}
	recipients := rules.Recipients(event, named, subscribers)
	if err := a.activity.notifier.PlanDeliveries(a.ctx, a.tx, event, recipients, subscribers); err != nil {
		return err
	}
	if a.OnEmit != nil {
		a.OnEmit(event.Kind, len(recipients))
	}
	a.activity.live.NudgeThread(a.tx, event.Thread.ID)
	a.activity.live.NudgeInboxes(a.tx, recipients...)
	return a.tx.Notify(a.ctx, event, recipients)
}

// subscribeAll subscribes the actor and the addressed, and returns those of
// the addressed who have an account.
func (a Action) subscribeAll(event model.Event, addressed []addressee) ([]model.Recipient, error) {
	rule := rules.RuleFor(event.Kind)
	// Whoever marks a draft ready, or edits a text, is not thereby its author.
	if !event.IsEcho && (rule.ActorBecomes != model.ReasonAuthor || a.Actor.ID == event.Thread.AuthorID) {
		if err := a.Subscribe(event.Thread, a.Actor.ID, rule.ActorBecomes); err != nil {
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
		if err := a.Subscribe(event.Thread, to.person.ID, to.reason); err != nil {
			return nil, err
		}
		if to.person.UserID != 0 {
			named = append(named, model.Recipient{UserID: to.person.UserID, Reason: to.reason, Team: to.team})
		}
	}
	return named, nil
}
