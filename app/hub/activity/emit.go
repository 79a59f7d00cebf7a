package activity

import (
	"fmt"
	"slices"

	"belfry/app/hub/webhook"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// addressee is someone whom an event is directed at, such as the person who is mentioned,
// assigned or asked for a review.
type addressee struct {
	person  model.Person
	reason  model.Reason
	team    string // set if they are addressed as a member of this team
	mention string // the name by which a text mentions them, if one does
	// obstacle, if set, keeps them from being subscribed or notified. It is recorded for their history.
	obstacle model.Obstacle
}

// Emit is the one path that all events take. It subscribes the people involved, stores the
// event, queues its webhooks, finds its recipients, plans their mail, push and chat, and writes
// their inbox lines. A quiet action stops after subscribing.
func (a Action) Emit(event model.Event, addressed ...addressee) error {
	return a.emit(event, addressed, nil, standing{isOwed: true})
}

// emit leaves out those whom their own token has told already. How the event stands matters only if it has an owner.
func (a Action) emit(event model.Event, addressed []addressee, told []model.UserID, is standing) error {
	event.Actor, event.HappenedAt, event.CreatedAt = a.Actor, a.At, a.tx.Now
	addressed, err := a.withAuthor(event, addressed)
	if err != nil {
		return err
	}
	named, err := a.subscribeAll(event, addressed)
	if err != nil {
		return err
	}
	if a.IsQuiet {
		return nil
	}
	if event.Thread.IsDraft {
		wasOpened, err := a.tx.HasAnnouncedState(a.ctx, event.Thread.ID, model.Open)
		if err != nil {
			return fmt.Errorf("check whether thread %d has been announced: %w", event.Thread.ID, err)
		}
		event.Details.IsOnDraft = !wasOpened
	}
	if a.Owner != nil {
		return a.emitToOwner(event, addressed, named, is)
	}
	return a.emitToTeam(event, addressed, named, told)
}

func (a Action) emitToTeam(event model.Event, addressed []addressee, named []model.Recipient, told []model.UserID) error {
	subscribers, barred, err := a.tx.Subscribers(a.ctx, event)
	if err != nil {
		return fmt.Errorf("read the subscribers of thread %d: %w", event.Thread.ID, err)
	}
	r, err := a.rulerOf(event.Thread)
	if err != nil {
		return err
	}
	recipients, needsPaths, err := r.withFollowers(event, rules.Recipients(event, named, subscribers))
	if err != nil {
		return err
	}
	omitted := omissions(event, addressed, subscribers, barred, recipients)
	for _, user := range told {
		omitted.Groups = slices.Insert(omitted.Groups, 0, model.Omission{Obstacle: model.ObstacleToldByToken, People: []model.PersonID{model.PersonID(user)}})
		recipients = slices.DeleteFunc(recipients, func(r model.Recipient) bool { return r.UserID == user })
	}
	if recipients, err = a.withoutEchoed(event, recipients); err != nil {
		return err
	}
	if event.ID, err = a.storeEvent(event, omitted, standing{}); err != nil {
		return err
	}
	if needsPaths {
		if _, err := a.wantPathsForEvent(event); err != nil {
			return err
		}
	}
	if err := webhook.QueueEvent(a.ctx, a.tx, event); err != nil {
		return err
	}
	return r.tell(event, recipients, subscribers)
}

// tell plans the mail, push and chat of a stored event, and writes its inbox lines, as each recipient's rules say.
func (r ruler) tell(event model.Event, recipients []model.Recipient, subscribers []rules.Subscriber) error {
	rulings, err := r.rulings(event, recipients)
	if err != nil {
		return err
	}
	if r.Owner == nil || r.Owner.Telling != InInbox {
		if err := r.activity.notifier.PlanDeliveries(r.ctx, r.tx, event, recipients, subscribers, rulings); err != nil {
			return err
		}
	}
	if r.OnEmit != nil {
		r.OnEmit(event.Kind, len(recipients))
	}
	r.activity.live.NudgeThread(r.tx, event.Thread.ID)
	r.activity.live.NudgeInboxes(r.tx, recipients...)
	return r.fileLines(event, recipients, rulings)
}

func (a Action) storeEvent(event model.Event, omitted model.Omissions, is standing) (model.EventID, error) {
	id, err := a.tx.InsertEvent(a.ctx, db.InsertEventParams{
		ThreadID: event.Thread.ID, Kind: event.Kind, ActorID: event.Actor.ID, Details: event.Details, Omissions: omitted,
		IsEcho: event.IsEcho, IsInternal: event.IsInternal, HappenedAt: event.HappenedAt, CreatedAt: event.CreatedAt,
		OwnerUserID: event.OwnerID, IsOwed: is.isOwed, IsOffTimeline: is.isOffTimeline, TextKind: event.Text.Kind, TextNumber: event.Text.Number,
	})
	return id, model.Wrap(err, "store the event %s on thread %d", event.Kind, event.Thread.ID)
}

// withAuthor adds the thread's author to the addressed, if the event is one that is directed at them.
func (a Action) withAuthor(event model.Event, addressed []addressee) ([]addressee, error) {
	if !rules.RuleFor(event.Kind).ToAuthor || event.IsEcho {
		return addressed, nil
	}
	author, err := a.tx.Person(a.ctx, event.Thread.AuthorID)
	return append(addressed, addressee{person: author, reason: model.ReasonAuthor}), model.Wrap(err, "read the author of thread %d", event.Thread.ID)
}

// subscribeAll subscribes the actor and the addressed, and returns those of
// the addressed who have an account.
func (a Action) subscribeAll(event model.Event, addressed []addressee) ([]model.Recipient, error) {
	rule := rules.RuleFor(event.Kind)
	// Editing a text does not subscribe the actor. Nor does marking someone else's draft ready,
	// which emits the opening and would otherwise subscribe them as its author.
	if !event.IsEcho && (rule.ActorBecomes != model.ReasonAuthor || a.Actor.ID == event.Thread.AuthorID) {
		if err := a.Subscribe(event.Thread, a.Actor.ID, rule.ActorBecomes); err != nil {
			return nil, err
		}
	}
	var named []model.Recipient
	for _, to := range addressed {
		if to.obstacle != "" {
			continue
		}
		if err := a.Subscribe(event.Thread, to.person.ID, to.reason); err != nil {
			return nil, err
		}
		if to.person.UserID != 0 {
			named = append(named, model.Recipient{UserID: to.person.UserID, Reason: to.reason, Team: to.team})
		}
	}
	return named, nil
}
