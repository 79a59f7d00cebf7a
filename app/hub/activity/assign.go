package activity

import (
	"fmt"

	"belfry/app/model"
)

// Assign assigns people to a thread. It announces, in one event, those who were not assigned yet.
func (a Action) Assign(thread model.Thread, people []model.Person) error {
	event := model.Event{Kind: model.ThreadAssigned, Thread: thread}
	var named []addressee
	for _, person := range people {
		added, err := a.tx.AddAssignee(a.ctx, thread.ID, person.ID)
		if err != nil {
			return fmt.Errorf("assign person %d to thread %d: %w", person.ID, thread.ID, err)
		}
		if added > 0 {
			event.Details.Assignees = append(event.Details.Assignees, person.Login)
			named = append(named, addressee{person: person, reason: model.ReasonAssigned})
		} else if err := a.repeat(model.Event{Kind: event.Kind, Thread: thread, Details: model.Details{Assignees: []string{person.Login}}}); err != nil {
			return err
		}
	}
	if len(named) == 0 {
		return nil
	}
	return a.Emit(event, named...)
}

// Unassign removes an assignee and announces nothing. The person stays subscribed, except to a
// confidential thread: there, having been assigned may be their only right to read it.
func (a Action) Unassign(thread model.Thread, person model.PersonID) error {
	if thread.IsConfidential {
		if err := a.tx.DropAssignedReason(a.ctx, thread.ID, person); err != nil {
			return fmt.Errorf("unsubscribe assignee %d from confidential thread %d: %w", person, thread.ID, err)
		}
	}
	a.nudge(thread)
	return model.Wrap(a.tx.RemoveAssignee(a.ctx, thread.ID, person), "unassign person %d from thread %d", person, thread.ID)
}
