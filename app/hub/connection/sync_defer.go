package connection

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// deferIfUnsure stores the changes to one thread until the next sync has run, if the stored lists
// of readers and team members may be too old to say who should be notified. digest is the hash
// of the webhook that brought the changes, or nil if a catch-up found them.
func deferIfUnsure(ctx context.Context, tx *db.Tx, connection model.Connection, changes []forge.Change, digest []byte) (isDeferred bool, err error) {
	if !connection.HasToken {
		return false, nil
	}
	for _, change := range changes {
		if change.Action == forge.RepoDeleted {
			return false, model.Wrap(tx.DeleteDeferredOfRepo(ctx, connection.ID, change.Repo.ID), "drop the deferred changes of forge repository %d", change.Repo.ID)
		}
		mustDefer, err := needsSync(ctx, tx, connection.ID, change)
		if err != nil {
			return false, err
		}
		if mustDefer {
			return true, deferChanges(ctx, tx, connection.ID, changes, digest)
		}
	}
	return false, nil
}

// deferChanges stores changes, and requests the sync that will release them.
func deferChanges(ctx context.Context, tx *db.Tx, connection model.ConnectionID, changes []forge.Change, digest []byte) error {
	repo, thread := changes[0].Repo, changes[0].Thread
	keeping, err := tx.ExcerptKeeping(ctx, connection)
	if err != nil {
		return fmt.Errorf("check whether connection %d keeps excerpts: %w", connection, err)
	}
	if !keeping.IsKeepingExcerpts { // That may have been turned off since they were cut.
		changes = forge.WithoutExcerpts(changes)
	}
	if changes[0].Action == forge.CommentDeleted {
		if err := eraseDeferredComment(ctx, tx, connection, changes[0]); err != nil {
			return err
		}
	}
	encoded, err := json.Marshal(changes)
	if err != nil {
		return fmt.Errorf("encode the changes in %s: %w", repo.FullName, err)
	}
	err = tx.DeferChanges(ctx, db.DeferChangesParams{
		ConnectionID: connection, ForgeID: repo.ID, Number: thread.Number, Changes: encoded, Digest: digest, CreatedAt: tx.Now,
		HasExcerpts: keeping.IsKeepingExcerpts, Erasures: keeping.Erasures,
	})
	if err != nil {
		return fmt.Errorf("defer the changes in %s: %w", repo.FullName, err)
	}
	return requestPartialSync(ctx, tx, connection)
}

// needsSync reports whether a change must wait for a sync before it is applied.
func needsSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID, change forge.Change) (bool, error) {
	repo, err := tx.SyncedRepo(ctx, connection, change.Repo.ID)
	if db.Missing(err) {
		return true, nil
	}
	if err != nil {
		return false, fmt.Errorf("check whether %s has been synced: %w", change.Repo.FullName, err)
	}
	// Gitea sends no event when someone joins a team, so a stored team may always lack a member.
	if concernsTeams(change) {
		return true, nil
	}
	// The changes to a thread are applied in order, so this one waits if an earlier one does.
	hasEarlier, err := tx.HasDeferredChange(ctx, connection, change.Repo.ID, change.Thread.Number)
	if err != nil {
		return false, fmt.Errorf("look for deferred changes in %s: %w", change.Repo.FullName, err)
	}
	if hasEarlier {
		return true, nil
	}
	for _, person := range concerned(change) {
		isUnknown, err := isUnknownReader(ctx, tx, connection, repo, change, person)
		if err != nil {
			return false, err
		}
		if isUnknown {
			return true, nil
		}
	}
	return false, nil
}

// mentioned lists the mentions that a change may notify of.
func mentioned(change forge.Change) model.Mentions {
	if change.Action == forge.Opened || change.Action == forge.Readied || change.Action == forge.Edited {
		return change.Thread.Mentions
	}
	return change.Note.Mentions
}

func concernsTeams(change forge.Change) bool {
	return change.Action == forge.ReviewRequested && len(change.Teams)+len(change.ViaTeams) > 0 ||
		slices.ContainsFunc(mentioned(change), func(name string) bool { return strings.Contains(name, "/") })
}

// concerned lists the people who are expected to be able to read the thread: those whom the change
// addresses, and the actor, who could not have acted otherwise.
func concerned(change forge.Change) []forge.Person {
	people := model.Map(mentioned(change), func(name string) forge.Person { return forge.Person{Login: name} })
	switch change.Action {
	case forge.ReviewRequested, forge.Assigned:
		if len(change.People) == 0 {
			return change.Thread.Assignees
		}
		return change.People
	case forge.Opened, forge.Readied, forge.Commented, forge.Reviewed, forge.Pushed:
		return append(people, change.Actor)
	default:
		return people
	}
}

// isUnknownReader reports whether the stored lists deny a person access to a change's thread,
// which a sync might correct.
func isUnknownReader(ctx context.Context, tx *db.Tx, connection model.ConnectionID, repo db.SyncedRepoRow, change forge.Change, person forge.Person) (bool, error) {
	if person == (forge.Person{}) {
		return false, nil
	}
	listed, err := tx.ListedReader(ctx, repo.RepoID, connection, person.ID, person.Login)
	switch {
	case db.Missing(err) && person.ID == 0:
		// An unknown login may belong to an account that was linked by its id alone.
		hasNameless, err := tx.HasNamelessIdentity(ctx, connection)
		return hasNameless, model.Wrap(err, "look for linked accounts without a login on connection %d", connection)
	case err != nil && !db.Missing(err):
		return false, fmt.Errorf("read the access of forge account %d to %s: %w", person.ID, change.Repo.FullName, err)
	}
	switch kind := cmp.Or(change.Thread.Kind, model.Build); {
	case listed.UserID == 0 && change.Action != forge.ReviewRequested:
		// Someone without a linked account is not notified anyway. A review request is the
		// exception, since it is shown to them once they are linked.
		return false, nil
	case change.Thread.IsConfidential || change.Note.IsInternal:
		return !listed.IsTrusted, nil
	case change.Repo.IsPrivate: // It may have been public at the last sync, so PublicKinds does not count.
		return !model.ThreadKinds(listed.Readable).Grants(kind), nil
	default:
		return !(repo.PublicKinds | model.ThreadKinds(listed.Readable)).Grants(kind), nil
	}
}
