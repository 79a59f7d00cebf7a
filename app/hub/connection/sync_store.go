package connection

import (
	"cmp"
	"context"

	"belfry/app/forge"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// surveyWriter writes one survey. Most surveys change nothing, so it writes only what differs.
type surveyWriter struct {
	ingest.Resolver
	ctx        context.Context
	tx         *db.Tx
	connection model.Connection
	// resolved caches each person's id by their id on the forge, since most are in many lists.
	resolved map[int64]model.PersonID
}

// storeSurvey runs in one transaction, so that either all of its changes to access apply or none.
func (s *syncRun) storeSurvey(tx *db.Tx) error {
	w := surveyWriter{Resolver: ingest.NewResolver(s.ctx, tx, s.connection), ctx: s.ctx, tx: tx, connection: s.connection, resolved: map[int64]model.PersonID{}}
	// In a repository that is new to Belfry, what happened since the last full survey is news, and
	// anything earlier is history.
	var newsAt model.Time
	err := changeSync(s.ctx, tx, s.connection.ID, func(row *db.Sync) {
		newsAt = cmp.Or(row.ForgeAt, s.token.Now)
		if s.isFull || row.ForgeAt == 0 {
			row.ForgeAt = s.token.Now
		}
	})
	if err != nil {
		return err
	}
	for _, org := range s.survey.Orgs {
		if err := w.storeOrg(org); err != nil {
			return err
		}
	}
	readAt := min(s.token.Now, s.beganAt) // the forge's clock may be ahead
	for _, repo := range s.survey.Repos {
		if err := w.storeRepo(repo, readAt, newsAt); err != nil {
			return err
		}
	}
	for _, repo := range s.survey.Unread {
		if _, err := w.storeDescription(repo, readAt); err != nil {
			return err
		}
	}
	for _, repo := range s.survey.Gone {
		goneAt, err := w.closeRepo(repo)
		if err != nil {
			return err
		}
		if goneAt == 0 || tx.Now.Sub(goneAt) < goneRepoWarning {
			s.survey.Gaps = append(s.survey.Gaps, repo.FullName+": it is deleted or hidden from the token, so only administrators can read it, and after 30 days Belfry deletes it")
		}
	}
	if !s.isFull {
		return nil
	}
	return s.storeAdmissions(w)
}

func (w surveyWriter) personIDs(people []forge.Person) ([]model.PersonID, error) {
	ids := make([]model.PersonID, len(people))
	for i, p := range people {
		if w.resolved[p.ID] == 0 {
			person, err := w.Person(p)
			if err != nil {
				return nil, err
			}
			w.resolved[p.ID] = person.ID
		}
		ids[i] = w.resolved[p.ID]
	}
	return ids, nil
}

// storeList makes a stored list of people equal to the forge's.
func (w surveyWriter) storeList(stored []model.PersonID, listed []forge.Person, add, remove func(model.PersonID) error) error {
	listedIDs, err := w.personIDs(listed)
	if err != nil {
		return err
	}
	isListed := make(map[model.PersonID]bool, len(stored))
	for _, id := range stored {
		isListed[id] = false
	}
	for _, id := range listedIDs {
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
