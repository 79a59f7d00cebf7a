package connection

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// threadsPerTurn bounds what one repository holds in memory, and how long it keeps the others waiting.
const threadsPerTurn = 100

// progress is the threads that a catch-up has read. It is stored if the catch-up does not finish, so that the next reads only the others.
type progress struct {
	isRead map[threadRead]bool
	left   int // of threadsPerTurn
}

type threadRead struct {
	Kind      model.ThreadKind `json:"kind"`
	Number    int64            `json:"number"`
	UpdatedAt model.Time       `json:"updated_at"`
	IsHistory bool             `json:"history,omitzero"`
	IsChecks  bool             `json:"checks,omitzero"`
}

func progressOf(cursor db.SyncedRepoRow) (*progress, error) {
	var threads []threadRead
	if cursor.Progress != nil {
		if err := json.Unmarshal(cursor.Progress, &threads); err != nil {
			return nil, fmt.Errorf("decode the progress of repository %d: %w", cursor.RepoID, err)
		}
	}
	p := &progress{isRead: map[threadRead]bool{}, left: threadsPerTurn}
	for _, thread := range threads {
		p.isRead[thread] = true
	}
	return p, nil
}

// read is forge.API.Changes for the threads that have not been read as they are now. It returns errLater if it has left some out.
func (p *progress) read(c repoCatchUp, since model.Time) ([]forge.Change, error) {
	var wanted []threadRead
	hasMore := false
	changes, err := c.api.Changes(c.ctx, c.repo, since, func(thread forge.Thread) bool {
		read := threadRead{Kind: thread.Kind, Number: thread.Number, UpdatedAt: thread.UpdatedAt, IsHistory: since == 0}
		if p.isRead[read] {
			return false
		}
		if p.left == 0 {
			hasMore = true
			return false
		}
		p.left, wanted = p.left-1, append(wanted, read)
		return true
	})
	for _, read := range wanted {
		if err == nil || slices.ContainsFunc(changes, func(c forge.Change) bool { return c.Thread.Kind == read.Kind && c.Thread.Number == read.Number }) {
			p.isRead[read] = true
		}
	}
	if err == nil && hasMore {
		return changes, errLater
	}
	return changes, err
}

func (p *progress) save(ctx context.Context, tx *db.Tx, repo model.RepoID) error {
	if len(p.isRead) == 0 {
		return nil
	}
	encoded, err := json.Marshal(slices.Collect(maps.Keys(p.isRead)))
	if err == nil {
		err = tx.SetCatchUpProgress(ctx, encoded, repo)
	}
	return model.Wrap(err, "save the progress of repository %d", repo)
}
