package inbox

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// knownPeople reads each person once.
type knownPeople map[model.PersonID]model.Person

func (known knownPeople) read(ctx context.Context, q *db.Queries, id model.PersonID) (model.Person, error) {
	if person, isKnown := known[id]; isKnown {
		return person, nil
	}
	person, err := q.Person(ctx, id)
	if err == nil {
		known[id] = person
	}
	return person, model.Wrap(err, "read person %d", id)
}
