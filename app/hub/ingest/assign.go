package ingest

import (
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// When a forge does not say who has just been assigned, it is not someone who
// has been listed for longer than this.
const freshlyListed = 10 * time.Minute

// meetAssignees subscribes those whom the thread newly lists, and unassigns those whom it no longer does.
func (a *changeApplier) meetAssignees() error {
	if a.change.Thread.Assignees == nil {
		return nil
	}
	people, err := a.resolver.people(a.change.Thread.Assignees)
	if err != nil {
		return err
	}
	if err := a.listAssignees(people); err != nil {
		return err
	}
	// An opening can arrive after an assignment of the same second, and not list it.
	if a.change.Action == forge.Opened && a.thread.UpdatedAt == a.before.UpdatedAt {
		return nil
	}
	listed, err := a.tx.ListedAssignees(a.ctx, a.thread.ID)
	if err != nil {
		return err
	}
	for _, row := range listed {
		if slices.ContainsFunc(people, func(p model.Person) bool { return p.ID == row.PersonID }) {
			continue
		}
		if err := a.tx.UnlistAssignee(a.ctx, a.thread.ID, row.PersonID); err != nil {
			return err
		}
		if err := a.Unassign(a.thread, row.PersonID); err != nil {
			return err
		}
	}
	return nil
}

func (a *changeApplier) listAssignees(people []model.Person) error {
	for _, person := range people {
		added, err := a.tx.ListAssignee(a.ctx, a.thread.ID, person.ID, a.thread.UpdatedAt)
		if err == nil && added > 0 {
			err = a.Subscribe(a.thread, person.ID, model.ReasonAssigned)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// assigned announces an assignment unless a newer payload has taken it back.
func (a *changeApplier) assigned() error {
	described, isNamed := a.change.People, len(a.change.People) > 0
	if !isNamed {
		described = a.change.Thread.Assignees
	}
	people, err := a.resolver.people(described)
	if err == nil && !a.isStale {
		err = a.listAssignees(people)
	}
	if err != nil {
		return err
	}
	listed, err := a.tx.ListedAssignees(a.ctx, a.thread.ID)
	if err != nil {
		return err
	}
	return a.Assign(a.thread, slices.DeleteFunc(people, func(p model.Person) bool {
		return !slices.ContainsFunc(listed, func(row db.ListedAssigneesRow) bool {
			return row.PersonID == p.ID && (isNamed || a.At.Sub(row.ListedAt) <= freshlyListed)
		})
	}))
}
