package activity

import (
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
)

// Owner is the person whose own token brought an action. The action changes state as any
// other does, but its event is theirs alone: it reaches no other inbox and no webhook.
type Owner struct {
	UserID model.UserID
	// Reason is why their forge says that they follow the thread, if it says.
	Reason model.Reason
	// NewsAt is the time from which things are news to them.
	NewsAt  model.Time
	Telling Telling
}

// Telling is how an owner is told of an action.
type Telling int

// The ways of telling.
const (
	NotTold      Telling = iota // it is history to them, though it may be news to the team
	InInbox                     // with no mail, push or chat
	AfterCatchUp                // with mail, push and chat held until Notifier.ReleaseHeld
	AsUsual
)

// standing is how an owner's event stands to the other events for the same fact.
type standing struct{ isOwed, isOffTimeline bool }

// emitToOwner is the rest of Emit for an action that an owner's token brought. It stores an
// event that notifies nobody only if the team is owed it.
func (a Action) emitToOwner(event model.Event, addressed []addressee, named []model.Recipient, is standing) error {
	subscribers, err := a.ownerAsSubscriber(event.Thread)
	if err != nil {
		return err
	}
	recipients, err := a.withoutEchoed(event, rules.Recipients(event, named, subscribers))
	if err != nil || len(recipients) == 0 && !is.isOwed {
		return err
	}
	// An import brings what happened weeks ago, and must not show it as new. An echo has only the date of its text.
	if event.OwnerID = a.Owner.UserID; !event.IsEcho {
		event.CreatedAt = min(event.HappenedAt, a.tx.Now)
	}
	addressed = slices.DeleteFunc(slices.Clone(addressed), func(to addressee) bool { return to.person.UserID != a.Owner.UserID || to.obstacle == "" })
	if event.ID, err = a.storeEvent(event, omissions(event, addressed, nil, nil, recipients), is); err != nil {
		return err
	}
	if len(recipients) == 0 {
		return nil
	}
	r, err := a.rulerOf(event.Thread)
	if err != nil {
		return err
	}
	if err := r.tell(event, recipients, subscribers); err != nil || a.Owner.Telling != AfterCatchUp {
		return err
	}
	return a.activity.notifier.HoldForCatchUp(a.ctx, a.tx, event)
}

// ownerAsSubscriber counts the owner as watching, since their forge has notified them of the thread.
func (a Action) ownerAsSubscriber(thread model.Thread) ([]rules.Subscriber, error) {
	if a.Owner.Telling == NotTold {
		return nil, nil
	}
	owner := rules.Subscriber{UserID: a.Owner.UserID, Reasons: model.Reasons(a.Owner.Reason | model.ReasonWatching)}
	own, err := a.tx.OwnReasons(a.ctx, thread.ID, owner.UserID)
	if err != nil {
		return nil, fmt.Errorf("read why user %d follows thread %d: %w", owner.UserID, thread.ID, err)
	}
	for _, reasons := range own {
		owner.Reasons |= reasons
	}
	owner.IsUnsubscribed, err = a.tx.IsUnsubscribed(a.ctx, thread.ID, owner.UserID)
	return []rules.Subscriber{owner}, model.Wrap(err, "check whether user %d unsubscribed from thread %d", owner.UserID, thread.ID)
}

// TellOfUpdate tells the owner of a notification on their forge that no other event stands for. Lead may be empty.
func (a Action) TellOfUpdate(thread model.Thread, lead string, isAddressed bool) error {
	event := model.Event{Kind: model.ThreadUpdated, Thread: thread, Actor: a.Actor, Details: model.Details{Lead: lead}, HappenedAt: a.At}
	var named []model.Recipient
	if isAddressed {
		named = []model.Recipient{{UserID: a.Owner.UserID, Reason: model.Reasons(a.Owner.Reason | model.ReasonParticipating).Strongest()}}
	}
	return a.emitToOwner(event, nil, named, standing{})
}
