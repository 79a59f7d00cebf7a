package connection

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// deferIfUnsure stores changes to one thread until a sync has run, if the
// lists may be too old to say who is to hear of them. Digest names the webhook
// that brought them, if one did.
func deferIfUnsure(ctx context.Context, tx *db.Tx, connection model.Connection, changes []forge.Change, digest []byte) (isDeferred bool, err error) {
	if !connection.HasToken {
		return false, nil
	}
	for _, change := range changes {
		if change.Action == forge.RepoDeleted {
			return false, tx.DeleteDeferredOfRepo(ctx, connection.ID, change.Repo.ID)
		}
		if isDeferred, err = mustWait(ctx, tx, connection.ID, change); err != nil || isDeferred {
			break
		}
	}
	if err != nil || !isDeferred {
		return false, err
	}
	encoded, err := json.Marshal(changes)
	if err != nil {
		return false, err
	}
	err = tx.DeferChanges(ctx, db.DeferChangesParams{
		ConnectionID: connection.ID, ForgeID: changes[0].Repo.ID, Number: changes[0].Thread.Number, Changes: encoded, Digest: digest, CreatedAt: tx.Now,
	})
	if err != nil {
		return false, err
	}
	return true, wantPartialSync(ctx, tx, connection.ID)
}

func mustWait(ctx context.Context, tx *db.Tx, connection model.ConnectionID, change forge.Change) (bool, error) {
	repo, err := tx.SyncedRepo(ctx, connection, change.Repo.ID)
	if db.Missing(err) {
		return true, nil
	}
	// No event says that someone has joined a team on Gitea, so a team's list is never known to be whole.
	if err != nil || concernsTeams(change) {
		return true, err
	}
	if isBehindAnother, err := tx.HasDeferredChange(ctx, connection, change.Repo.ID, change.Thread.Number); err != nil || isBehindAnother {
		return true, err
	}
	for _, person := range concerned(change) {
		if isUnknown, err := isUnknownReader(ctx, tx, connection, repo, change, person); err != nil || isUnknown {
			return true, err
		}
	}
	return false, nil
}

// mentioned are the names that a change can make news.
func mentioned(change forge.Change) model.Mentions {
	if change.Action == forge.Opened || change.Action == forge.Edited {
		return change.Thread.Mentions
	}
	return change.Note.Mentions
}

func concernsTeams(change forge.Change) bool {
	return change.Action == forge.ReviewRequested && len(change.Teams)+len(change.ViaTeams) > 0 ||
		slices.ContainsFunc(mentioned(change), func(name string) bool { return strings.Contains(name, "/") })
}

// concerned are those whom a change addresses, and the actor, whose acting shows that they can read.
func concerned(change forge.Change) []forge.Person {
	people := model.Map(mentioned(change), func(name string) forge.Person { return forge.Person{Login: name} })
	switch change.Action {
	case forge.ReviewRequested, forge.Assigned:
		if len(change.People) == 0 {
			return change.Thread.Assignees
		}
		return change.People
	case forge.Opened, forge.Commented, forge.Reviewed:
		return append(people, change.Actor)
	default:
		return people
	}
}

func isUnknownReader(ctx context.Context, tx *db.Tx, connection model.ConnectionID, repo db.SyncedRepoRow, change forge.Change, person forge.Person) (bool, error) {
	if person == (forge.Person{}) {
		return false, nil
	}
	// Someone who is not linked hears nothing anyway, but a request to them is kept for when they are.
	isAsked := change.Action == forge.ReviewRequested
	listed, err := tx.ListedReader(ctx, repo.RepoID, connection, person.ID, person.Login)
	switch {
	case db.Missing(err) && person.ID == 0:
		return tx.HasNamelessIdentity(ctx, connection)
	case err != nil && !db.Missing(err):
		return false, err
	case listed.UserID == 0 && !isAsked:
		return false, nil
	case change.Thread.IsConfidential || change.Note.IsInternal:
		return !listed.IsTrusted, nil
	case change.Repo.IsPrivate: // perhaps only since the last sync
		return !model.ThreadKinds(listed.Readable).Has(change.Thread.Kind), nil
	default:
		return !(repo.PublicKinds | model.ThreadKinds(listed.Readable)).Has(change.Thread.Kind), nil
	}
}

func changesOf(row db.DeferredChange) (changes []forge.Change, err error) {
	err = json.Unmarshal(row.Changes, &changes)
	return changes, err
}

// releaseWaiting lets go what this reading was new enough for, and what has waited for as long as anything is retried.
func (s *syncRun) releaseWaiting() error {
	for _, row := range s.waiting {
		isRead := slices.ContainsFunc(s.survey.Repos, func(r forge.Surveyed) bool { return r.ID == row.ForgeID })
		if !isRead && s.beganAt.Sub(row.CreatedAt) < s.forges.cfg.GiveUpAfter {
			continue
		}
		if err := s.forges.db.Write(s.ctx, func(tx *db.Tx) error { return s.forges.release(s.ctx, tx, s.connection, row) }); err != nil {
			return err
		}
	}
	return nil
}

func (f *Forges) release(ctx context.Context, tx *db.Tx, connection model.Connection, row db.DeferredChange) error {
	if found, err := tx.DeleteDeferredChange(ctx, row.ID); err != nil || found == 0 {
		return err
	}
	changes, err := changesOf(row)
	if err != nil {
		return err
	}
	for i := range changes {
		if err := nameTheTeams(ctx, tx, connection.ID, &changes[i]); err != nil {
			return err
		}
	}
	events, err := f.applyChanges(ctx, tx, connection, changes, row.CreatedAt, row.Digest != nil)
	if err != nil {
		return err
	}
	outcome, detail := inboundOutcome(forge.Delivery{Changes: changes}, events)
	return tx.SettleDeferredInbound(ctx, string(outcome), detail, connection.ID, row.Digest)
}

// nameTheTeams turns Gitea's request to a team's member back into the request to the team.
func nameTheTeams(ctx context.Context, tx *db.Tx, connection model.ConnectionID, change *forge.Change) error {
	for _, team := range change.ViaTeams {
		isMember, err := tx.IsInForgeTeam(ctx, connection, change.People[0].ID, team.ID)
		if err != nil {
			return err
		}
		if isMember {
			change.Teams = append(change.Teams, team)
		}
	}
	if len(change.ViaTeams) > 0 && len(change.Teams) > 0 {
		change.People = nil
	}
	return nil
}
