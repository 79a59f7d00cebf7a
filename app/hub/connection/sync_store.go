package connection

import (
	"slices"

	"belfry/app/forge"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// rowsPerWrite keeps a long list from holding up other writers.
const rowsPerWrite = 200

func inSlices[T any](s *syncRun, items []T, store func(*db.Tx, T) error) error {
	return model.Wrap(db.WriteInSlices(s.ctx, s.forges.db, items, rowsPerWrite, store), "store a list of %s", s.connection.Name)
}

func (s *syncRun) resolver(tx *db.Tx) ingest.Resolver {
	return ingest.NewResolver(s.ctx, tx, s.connection)
}

// storePeople makes sure that s.people has all of these.
func (s *syncRun) storePeople(lists ...[]forge.Person) error {
	unknown := slices.DeleteFunc(slices.Concat(lists...), func(p forge.Person) bool { return s.people[p] != 0 })
	return inSlices(s, unknown, func(tx *db.Tx, p forge.Person) error {
		person, err := s.resolver(tx).Person(p)
		s.people[p] = person.ID
		return err
	})
}

func (s *syncRun) idsOf(people []forge.Person) []model.PersonID {
	return model.Map(people, func(p forge.Person) model.PersonID { return s.people[p] })
}

// storeList makes a stored list of people equal to the forge's. Most syncs change nothing, so it writes only what differs.
func storeList(stored, listed []model.PersonID, add, remove func(model.PersonID) error) error {
	isListed := make(map[model.PersonID]bool, len(stored))
	for _, id := range stored {
		isListed[id] = false
	}
	for _, id := range listed {
		if _, isStored := isListed[id]; !isStored && id != 0 {
			if err := add(id); err != nil {
				return err
			}
		}
		isListed[id] = true
	}
	for _, id := range stored {
		if isListed[id] {
			continue
		}
		if err := remove(id); err != nil {
			return err
		}
	}
	return nil
}
