package connection

import (
	"errors"
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// To ask about more people than this costs more than to list every reader.
const maxAsked = 20

// readAccess reads and stores who may read a repository, and who watches it.
// It is not read if it is gone, or if it is private and the token may not list its readers.
func (r reading) readAccess(repo *foundRepo) (isRead bool, err error) {
	if repo.isGone {
		return false, r.closeRepo(repo.Repo)
	}
	known, err := r.knownOrg(*repo)
	if err != nil {
		return false, err
	}
	access, refusal := r.api.Access(r.ctx, repo.Repo, known)
	if !repo.isDescribed && rest.Is(refusal, rest.Missing) {
		return false, r.closeRepo(repo.Repo)
	}
	if err := r.noteGap(repo.FullName, refusal); err != nil || refusal != nil && !repo.isDescribed {
		return false, err
	}
	if r.unproven = nil; repo.id == 0 {
		if err := r.store(listKey{}, func(tx *db.Tx) (err error) { repo.id, err = r.storeRepo(tx, *repo); return err }); err != nil {
			return false, err
		}
	}
	if refusal != nil && repo.IsPrivate {
		return false, nil
	}
	w := accessWriter{reading: r, repo: repo}
	if err := w.readWatchers(); err != nil {
		return false, err
	}
	if repo.isComplete = refusal != nil; refusal != nil {
		return true, w.save(w.markRead)
	}
	return true, w.storeAndAsk(access)
}

func (s *syncRun) knownOrg(repo foundRepo) (forge.KnownOrg, error) {
	org, err := db.OrZero(s.forges.db.SyncedOrg(s.ctx, s.connection.ID, repo.Owner()))
	known := forge.KnownOrg{IsKnown: org.HasBase && repo.isDescribed && repo.MemberAccess != forge.NoBaseAccess}
	if org.Permission > 0 || repo.MemberAccess == forge.OpenToMembers {
		known.Readers = org.Members
	}
	return known, model.Wrap(err, "read the organization of %s", repo.FullName)
}

// accessWriter stores one reading of a repository's access.
type accessWriter struct {
	reading
	repo *foundRepo
}

func (w accessWriter) save(change func(*db.Tx) error) error {
	return w.store(listKey{accessToRepo, w.repo.ID}, func(tx *db.Tx) error {
		if _, err := tx.SyncedRepo(w.ctx, w.connection.ID, w.repo.ID); db.Missing(err) {
			return nil // A webhook has deleted it meanwhile.
		}
		return change(tx)
	})
}

func (w accessWriter) markRead(tx *db.Tx) error {
	err := errors.Join(tx.SetRepoRead(w.ctx, w.repo.id), tx.ClearDoubts(w.ctx, w.repo.id))
	return model.Wrap(err, "record that the access to %s has been read", w.repo.FullName)
}

// readWatchers keeps the stored ones if it cannot read them. They are only a convenience, and must not hold up a change of access.
func (w accessWriter) readWatchers() error {
	listed, err := w.api.Watchers(w.ctx, w.repo.Repo)
	if err != nil {
		if rest.Halts(err) {
			return err
		}
		return nil
	}
	if err := w.storePeople(listed); err != nil {
		return err
	}
	repo := w.repo.id
	return w.save(func(tx *db.Tx) error {
		stored, err := tx.SyncedWatchers(w.ctx, repo)
		if err != nil {
			return fmt.Errorf("list the watchers of %s: %w", w.repo.FullName, err)
		}
		return storeList(stored, w.idsOf(listed),
			func(p model.PersonID) error {
				return model.Wrap(tx.AddForgeWatch(w.ctx, repo, p), "add person %d to the watchers of repository %d", p, repo)
			},
			func(p model.PersonID) error {
				return model.Wrap(tx.DeleteForgeWatch(w.ctx, repo, p), "remove person %d from the watchers of repository %d", p, repo)
			})
	})
}

// storeAndAsk stores the grants, and then asks about those who may be readers though no grant says so.
func (w accessWriter) storeAndAsk(access forge.Access) error {
	unexplained, err := w.storeAccess(access)
	if err == nil && len(unexplained) > maxAsked {
		if access, err = w.api.Access(w.ctx, w.repo.Repo, forge.KnownOrg{}); err != nil {
			return err
		}
		unexplained, err = w.storeAccess(access)
	}
	if err != nil || len(unexplained) == 0 {
		return err
	}
	if err := w.ask(unexplained); err != nil {
		return err
	}
	return w.save(w.markRead)
}

func peopleOf(readers []forge.Reader) []forge.Person {
	return model.Map(readers, func(r forge.Reader) forge.Person { return r.Person })
}

// storeAccess marks the repository as read, unless it returns people to ask about.
func (w accessWriter) storeAccess(access forge.Access) (unexplained []forge.Person, err error) {
	// A team that cannot be read must not keep the other grants from being taken away.
	teamsErr := w.ensureTeams(w.repo.Owner(), model.Map(access.Teams, func(g forge.TeamGrant) forge.Team { return g.Team }))
	if teamsErr != nil && !isForgesFault(teamsErr) {
		return nil, teamsErr
	}
	if err := w.storePeople(peopleOf(access.Direct), peopleOf(access.Others)); err != nil {
		return nil, err
	}
	w.repo.isComplete = access.IsComplete || !w.repo.IsPrivate
	err = w.save(func(tx *db.Tx) error {
		if err := w.storeTeamGrants(tx, access.Teams); err != nil {
			return err
		}
		if err := w.storeGrants(tx, access); err != nil {
			return err
		}
		if !w.repo.isComplete {
			possible, err := tx.PossibleReaders(w.ctx, w.repo.id)
			if err != nil {
				return fmt.Errorf("list the possible readers of %s: %w", w.repo.FullName, err)
			}
			unexplained = model.Map(possible, func(p db.PossibleReadersRow) forge.Person { return forge.Person{ID: p.ForgeID, Login: p.Login} })
			listed := peopleOf(slices.Concat(access.Direct, access.Others))
			unexplained = slices.DeleteFunc(unexplained, func(p forge.Person) bool { return slices.ContainsFunc(listed, p.Is) })
		}
		if len(unexplained) == 0 && teamsErr == nil {
			return w.markRead(tx)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return unexplained, teamsErr
}

// askAbout asks about the people whom a repository's grants do not let in, unless its list of readers was complete, or they have been asked about.
func (s *syncRun) askAbout(repo *foundRepo, strangers []forge.Person) error {
	strangers = slices.DeleteFunc(strangers, func(p forge.Person) bool { return slices.Contains(repo.asked, p) })
	if repo.isComplete || len(strangers) == 0 {
		return nil
	}
	reading := s.beginReading()
	defer reading.end()
	if err := (accessWriter{reading: reading, repo: repo}).ask(strangers); err != nil {
		return err
	}
	repo.asked = append(repo.asked, strangers...)
	return nil
}

// ask has the forge say, one by one, whether people may read the repository.
func (w accessWriter) ask(people []forge.Person) error {
	asker, canAsk := w.api.(forge.Asker)
	if !canAsk {
		return nil
	}
	for _, person := range people {
		var reader forge.Reader
		var err error
		if person.Login != "" {
			if reader, err = asker.Reader(w.ctx, w.repo.Repo, person); rest.UnlessUnavailable(err) != nil {
				return err
			}
		}
		if err := w.storePeople([]forge.Person{reader.Person}); err != nil {
			return err
		}
		if err := w.save(func(tx *db.Tx) error { return w.storeAnswer(tx, person, reader) }); err != nil {
			return err
		}
	}
	return nil
}
