package connection

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// need is what the stored lists leave open about who is to hear of some changes to one thread.
type need struct {
	repo model.RepoID
	// isClosed is set if the repository's access has not been read, or that of someone who might hear is in doubt.
	isClosed bool
	// strangers should be able to read the thread, and the lists say that they cannot.
	strangers []forge.Person
	// hasOtherOwner is set if the repository seems to have been transferred.
	hasOtherOwner  bool
	hasUnknownTeam bool
	// Gitea sends no event when someone joins a team, and any webhook can be lost. So for
	// these two the lists are read again if the forge answers, and else the stored ones serve.
	namesTeam, isSkipped bool
}

// isRequired tells whether the changes wait for the forge's answer, however long it takes.
func (n need) isRequired() bool { return n.needsAccess() || n.hasUnknownTeam }

func (n need) needsAccess() bool { return n.isClosed || n.hasOtherOwner || len(n.strangers) > 0 }

func needOf(ctx context.Context, q *db.Queries, connection model.ConnectionID, changes []forge.Change) (need, error) {
	var n need
	for _, change := range changes {
		if err := n.add(ctx, q, connection, change); err != nil {
			return n, err
		}
	}
	return n, nil
}

func (n *need) add(ctx context.Context, q *db.Queries, connection model.ConnectionID, change forge.Change) error {
	repo, err := db.OrZero(q.SyncedRepo(ctx, connection, change.Repo.ID))
	if err != nil {
		return fmt.Errorf("check whether %s has been synced: %w", change.Repo.FullName, err)
	}
	n.repo, n.isSkipped = repo.RepoID, n.isSkipped || repo.IsSkipped
	n.namesTeam = n.namesTeam || len(askedTeams(change))+len(mentionedTeams(change)) > 0
	if !repo.IsRead {
		n.isClosed = true
		return nil
	}
	n.hasOtherOwner = n.hasOtherOwner || change.Repo.OwnerID != 0 && repo.OwnerForgeID != 0 && change.Repo.OwnerID != repo.OwnerForgeID
	if change.Repo.IsPrivate || change.Thread.IsConfidential || change.Note.IsInternal || repo.PublicKinds != model.AccessKinds {
		isInDoubt, err := q.HasDoubtedRecipient(ctx, repo.RepoID, n.namesTeam, change.Thread.Number)
		if err != nil {
			return fmt.Errorf("look for doubts about %s: %w", change.Repo.FullName, err)
		}
		n.isClosed = n.isClosed || isInDoubt
	}
	for _, asked := range askedTeams(change) {
		team, err := db.OrZero(q.ForgeTeam(ctx, connection, asked.ID))
		if err != nil {
			return fmt.Errorf("read forge team %d: %w", asked.ID, err)
		}
		n.hasUnknownTeam = n.hasUnknownTeam || !team.IsKnown
	}
	for _, person := range concerned(change) {
		isStranger, err := isUnknownReader(ctx, q, connection, repo, change, person)
		if err != nil {
			return err
		}
		if isStranger && !slices.Contains(n.strangers, person) {
			n.strangers = append(n.strangers, person)
		}
	}
	return nil
}

// mentioned lists the mentions that a change may notify of.
func mentioned(change forge.Change) model.Mentions {
	if change.Action == forge.Opened || change.Action == forge.Readied || change.Action == forge.Edited {
		return change.Thread.Mentions
	}
	return change.Note.Mentions
}

func mentionedTeams(change forge.Change) model.Mentions {
	return slices.DeleteFunc(slices.Clone(mentioned(change)), func(name string) bool { return !strings.Contains(name, "/") })
}

func askedTeams(change forge.Change) []forge.Team {
	if change.Action != forge.ReviewRequested {
		return nil
	}
	return slices.Concat(change.Teams, change.ViaTeams)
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
func isUnknownReader(ctx context.Context, q *db.Queries, connection model.ConnectionID, repo db.SyncedRepoRow, change forge.Change, person forge.Person) (bool, error) {
	if person == (forge.Person{}) || strings.Contains(person.Login, "/") {
		return false, nil
	}
	kind := cmp.Or(change.Thread.Kind, model.Build)
	listed, err := q.ListedReader(ctx, db.ListedReaderParams{
		RepoID: repo.RepoID, Wanted: int64(kind.ReadAs()), ConnectionID: connection, ForgeID: person.ID, Login: person.Login,
	})
	switch {
	case db.Missing(err) && person.ID == 0:
		// An unknown login may belong to an account that was linked by its id alone.
		hasNameless, err := q.HasNamelessIdentity(ctx, connection)
		return hasNameless, model.Wrap(err, "look for linked accounts without a login on connection %d", connection)
	case err != nil && !db.Missing(err):
		return false, fmt.Errorf("read the access of forge account %d to %s: %w", person.ID, change.Repo.FullName, err)
	}
	switch {
	case listed.UserID == 0 && change.Action != forge.ReviewRequested:
		// Someone without a linked account is not notified anyway. A review request is the
		// exception, since it is shown to them once they are linked.
		return false, nil
	case change.Thread.IsConfidential || change.Note.IsInternal:
		return !listed.IsTrusted, nil
	case change.Repo.IsPrivate: // It may have been public at the last sync, so PublicKinds does not count.
		return !listed.IsReader, nil
	default:
		return !listed.IsReader && !repo.PublicKinds.Grants(kind), nil
	}
}
