package ingest

import (
	"fmt"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// Belfry keeps two records of a forge's assignees. The listed ones are those in the newest
// description of the thread, each with the time at which they first appeared there. The
// announced ones, which package activity keeps, are those whose assignment has been an event.

// Gitea's "assigned" webhook lists all the assignees and does not say which of them is new.
// Whoever had been listed for longer than this is taken to have been assigned earlier, for
// example before the forge was connected, and is not notified.
const newAssigneeWindow = 10 * time.Minute

// storeAssignees makes the listed assignees match the change's description. It subscribes
// those who are new and unassigns those who are gone, and announces nothing.
func (a *changeApplier) storeAssignees() error {
	if a.change.Thread.Assignees == nil { // the forge did not say, which is not the same as nobody
		return nil
	}
	people, err := a.resolver.people(a.change.Thread.Assignees)
	if err != nil {
		return err
	}
	if err := a.addListedAssignees(people); err != nil {
		return err
	}
	// A thread can be opened and assigned within one second, and "opened" can arrive last. Its
	// date does not show that it is older, and its list lacks the assignee, so it removes nobody.
	if a.change.Action == forge.Opened && a.thread.UpdatedAt == a.before.UpdatedAt {
		return nil
	}
	listed, err := a.tx.ForgeAssignees(a.ctx, a.thread.ID)
	if err != nil {
		return fmt.Errorf("read the listed assignees of thread %d: %w", a.thread.ID, err)
	}
	for _, row := range listed {
		// A webhook from the second in which someone was first listed may be from just before. A catch-up is not.
		mayBeOlder := row.ListedAt == a.change.Thread.UpdatedAt && a.change.Comments == nil
		if mayBeOlder || slices.ContainsFunc(people, func(p model.Person) bool { return p.ID == row.PersonID }) {
			continue
		}
		if err := a.tx.DeleteForgeAssignee(a.ctx, a.thread.ID, row.PersonID); err != nil {
			return fmt.Errorf("remove person %d from the listed assignees of thread %d: %w", row.PersonID, a.thread.ID, err)
		}
		if err := a.Unassign(a.thread, row.PersonID); err != nil {
			return err
		}
	}
	return nil
}

// addListedAssignees lists and subscribes those of the people who are not listed yet.
func (a *changeApplier) addListedAssignees(people []model.Person) error {
	for _, person := range people {
		added, err := a.tx.AddForgeAssignee(a.ctx, a.thread.ID, person.ID, a.thread.UpdatedAt)
		if err != nil {
			return fmt.Errorf("add person %d to the listed assignees of thread %d: %w", person.ID, a.thread.ID, err)
		}
		if added == 0 {
			continue
		}
		if err := a.Subscribe(a.thread, person.ID, model.ReasonAssigned); err != nil {
			return err
		}
	}
	return nil
}

// applyAssignment announces an assignment, but only for people who are still listed. If the
// change arrives after the one that unassigned them again, they are not notified.
func (a *changeApplier) applyAssignment() error {
	described, namesAssignee := a.change.People, len(a.change.People) > 0
	if !namesAssignee {
		described = a.change.Thread.Assignees
	}
	people, err := a.resolver.people(described)
	if err != nil {
		return err
	}
	if !a.isStale {
		if err := a.addListedAssignees(people); err != nil {
			return err
		}
	}
	listed, err := a.tx.ForgeAssignees(a.ctx, a.thread.ID)
	if err != nil {
		return fmt.Errorf("read the listed assignees of thread %d: %w", a.thread.ID, err)
	}
	return a.Assign(a.thread, slices.DeleteFunc(people, func(p model.Person) bool {
		return !slices.ContainsFunc(listed, func(row db.ForgeAssigneesRow) bool {
			return row.PersonID == p.ID && (namesAssignee || a.At.Sub(row.ListedAt) <= newAssigneeWindow)
		})
	}))
}
