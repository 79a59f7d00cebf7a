package ingest

import (
	"fmt"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// Restrict applies whatever in newly arrived changes takes access away: a private repository,
// a feature for members only, a confidential thread. That waits for no sync and asks for no
// date. If a change was out of date, the next description gives the access back.
func (m Resolver) Restrict(changes ...forge.Change) error {
	for _, change := range changes {
		row, err := m.tx.RepoOnForge(m.ctx, m.connection.ID, change.Repo.ID)
		if db.Missing(err) {
			continue
		}
		if err != nil {
			return fmt.Errorf("read the repository %s: %w", change.Repo.FullName, err)
		}
		if err := m.restrictRepo(model.Repo(row), change.Repo); err != nil {
			return fmt.Errorf("restrict the repository %s: %w", row.FullName, err)
		}
		if !change.Thread.IsConfidential {
			continue
		}
		if err := m.tx.MakeThreadConfidential(m.ctx, row.ID, change.Thread.Kind, change.Thread.Number); err != nil {
			return fmt.Errorf("make %s %s confidential: %w", row.FullName, change.Thread.Ref, err)
		}
	}
	return nil
}

func (m Resolver) restrictRepo(stored model.Repo, described forge.Repo) error {
	repo := stored
	if described.IsPrivate {
		repo.IsPrivate, repo.PublicKinds = true, 0
	} else if described.MembersOnly != nil {
		repo.PublicKinds &^= *described.MembersOnly
	}
	if repo == stored {
		return nil
	}
	if _, err := m.saveRepo(repo); err != nil {
		return err
	}
	// Every description so far now counts as older, so none of them opens it up by coming again.
	seenAt, err := db.OrZero(m.tx.RepoSeenAt(m.ctx, repo.ID))
	if err != nil {
		return err
	}
	return m.tx.SetRepoSeen(m.ctx, repo.ID, seenAt+1)
}
