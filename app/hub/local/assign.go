package local

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/hub/access"
	"belfry/app/model"
)

// Assign adds assignees to a local issue or pull request.
func (l *Local) Assign(ctx context.Context, actor model.Actor, ref access.ThreadRef, logins []string) (model.Thread, error) {
	if len(logins) == 0 {
		return model.Thread{}, model.Invalid("assignees", "must name someone")
	}
	return onThread(ctx, l, actor, ref, asAuthorOrWriter, assignable, func(a action, thread model.Thread) (model.Thread, error) {
		people, err := a.readersNamed(thread, "assignees", logins)
		if err != nil {
			return thread, err
		}
		return thread, a.Assign(thread, people)
	})
}

// Unassign removes assignees.
func (l *Local) Unassign(ctx context.Context, actor model.Actor, ref access.ThreadRef, logins []string) (model.Thread, error) {
	return onThread(ctx, l, actor, ref, asAuthorOrWriter, assignable, func(a action, thread model.Thread) (model.Thread, error) {
		people, err := a.peopleToRemove("assignees", logins)
		if err != nil {
			return thread, err
		}
		for _, person := range people {
			if err := a.Unassign(thread, person); err != nil {
				return thread, err
			}
		}
		return thread, nil
	})
}

// replaceAssignees assigns the people listed, and unassigns everyone else.
func (a action) replaceAssignees(thread model.Thread, logins []string) error {
	if err := checkKind(thread.Kind, assignable); err != nil {
		return err
	}
	people, err := a.readersNamed(thread, "assignees", logins)
	if err != nil {
		return err
	}
	current, err := a.tx.Assignees(a.ctx, thread.ID)
	if err != nil {
		return fmt.Errorf("read the assignees of thread %d: %w", thread.ID, err)
	}
	for _, person := range current {
		if slices.Contains(people, model.Person(person)) {
			continue
		}
		if err := a.Unassign(thread, person.ID); err != nil {
			return err
		}
	}
	return a.Assign(thread, people)
}
