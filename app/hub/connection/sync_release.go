package connection

import (
	"context"
	"encoding/json"
	"fmt"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// release applies a deferred change, and updates its webhook's entry in the inbound log.
func (f *Forges) release(ctx context.Context, tx *db.Tx, connection model.Connection, row db.DeferredChange) error {
	deleted, err := tx.DeleteDeferredChange(ctx, row.ID)
	if err != nil {
		return fmt.Errorf("release deferred change %d: %w", row.ID, err)
	}
	if deleted == 0 {
		return nil // It was released or dropped after it was listed.
	}
	changes, err := decodeChanges(row)
	if err != nil {
		return err
	}
	keeping, err := tx.ExcerptKeeping(ctx, connection.ID)
	if err != nil {
		return fmt.Errorf("check whether %s keeps excerpts: %w", connection.Name, err)
	}
	if row.Erasures != keeping.Erasures {
		changes = forge.WithoutExcerpts(changes)
	}
	for i := range changes {
		if err := resolveTeamRequest(ctx, tx, connection.ID, &changes[i]); err != nil {
			return err
		}
	}
	events, err := f.applyChanges(ctx, tx, connection, changes, row.CreatedAt, row.Digest != nil)
	if err != nil {
		return err
	}
	outcome, detail := inboundOutcome(forge.Delivery{Changes: changes}, events)
	err = tx.SettleDeferredInbound(ctx, string(outcome), detail, connection.ID, row.Digest)
	return model.Wrap(err, "log the outcome of deferred change %d", row.ID)
}

func decodeChanges(row db.DeferredChange) ([]forge.Change, error) {
	var changes []forge.Change
	if err := json.Unmarshal(row.Changes, &changes); err != nil {
		return nil, fmt.Errorf("decode deferred change %d: %w", row.ID, err)
	}
	return changes, nil
}

// resolveTeamRequest restores a review request to a team. Gitea sends one as a request to each
// member, without saying which of the requested teams the member is in.
func resolveTeamRequest(ctx context.Context, tx *db.Tx, connection model.ConnectionID, change *forge.Change) error {
	for _, team := range change.ViaTeams {
		isMember, err := tx.IsInForgeTeam(ctx, connection, change.People[0].ID, team.ID)
		if err != nil {
			return fmt.Errorf("check the members of team %s: %w", team.Name, err)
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
