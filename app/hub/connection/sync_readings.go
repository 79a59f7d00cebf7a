package connection

import (
	"sync"

	"belfry/app/forge"
	"belfry/db"
)

// readings keeps a list that is being read from overwriting what is newer: the same list as
// the other sync has read it since, or a removal that a webhook has brought meanwhile.
type readings struct {
	mu       sync.Mutex
	clock    int64
	underWay int
	storedAt map[listKey]int64
	removals []timedRemoval
}

// listKey names one list on the forge.
type listKey struct {
	kind  listKind
	owner int64 // the id of its organization or team in Belfry, or of its repository on the forge
}

type listKind int

const (
	membersOfOrg listKind = iota + 1
	teamsOfOrg
	membersOfTeam
	accessToRepo
)

type timedRemoval struct {
	forge.Removal
	at int64
}

// reading lasts from before the first request for a list until that list is stored.
type reading struct {
	*syncRun
	at int64
}

func (s *syncRun) beginReading() reading {
	all := s.readings
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.underWay == 0 {
		all.storedAt, all.removals = map[listKey]int64{}, nil
	}
	all.clock++
	all.underWay++
	return reading{s, all.clock}
}

func (r reading) end() {
	r.readings.mu.Lock()
	defer r.readings.mu.Unlock()
	r.readings.underWay--
}

func (all *readings) noteRemoval(removal forge.Removal) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.underWay > 0 {
		all.removals = append(all.removals, timedRemoval{removal, all.clock})
	}
}

// store saves what was read, unless a later reading of the list has been saved. With the zero key it always does.
// In the same transaction it applies the removals again that the list may be too old to show.
func (r reading) store(key listKey, save func(*db.Tx) error) error {
	return r.write(func(tx *db.Tx) error {
		isLatest, removals := r.claim(key)
		if !isLatest {
			return nil
		}
		if err := save(tx); err != nil {
			return err
		}
		for _, removal := range removals {
			if err := takeAccess(r.ctx, tx, r.connection.ID, removal); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r reading) claim(key listKey) (isLatest bool, since []forge.Removal) {
	all := r.readings
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.storedAt[key] > r.at && key != (listKey{}) {
		return false, nil
	}
	all.storedAt[key] = r.at
	for _, removal := range all.removals {
		if removal.at >= r.at {
			since = append(since, removal.Removal)
		}
	}
	return true, since
}
