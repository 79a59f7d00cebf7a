package activity

import "belfry/app/model"

// Assign announces, in one event, those of the people who were not assigned yet.
func (a Action) Assign(thread model.Thread, people []model.Person) error {
	event := model.Event{Kind: model.ThreadAssigned, Thread: thread}
	var named []addressee
	for _, person := range people {
		added, err := a.tx.AddAssignee(a.ctx, thread.ID, person.ID)
		if err != nil {
			return err
		}
		if added > 0 {
			event.Details.Assignees = append(event.Details.Assignees, person.Login)
			named = append(named, addressee{person: person, reason: model.ReasonAssigned})
		}
	}
	if len(named) == 0 {
		return nil
	}
	return a.Emit(event, named...)
}

// Unassign is silent. The person stays subscribed, except to a confidential
// thread, where being assigned may be all that let them read it.
func (a Action) Unassign(thread model.Thread, person model.PersonID) error {
	if thread.IsConfidential {
		if err := a.tx.DropAssignedReason(a.ctx, thread.ID, person); err != nil {
			return err
		}
	}
	return a.tx.RemoveAssignee(a.ctx, thread.ID, person)
}
