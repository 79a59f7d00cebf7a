package ingest

import (
	"fmt"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// Restrict applies the parts of newly arrived changes that take access away: a repository that
// is private, a feature that is for members only, a thread that is confidential. Unlike Apply,
// it runs even if the change has to wait for a sync, and it ignores the change's date, because
// hiding too much is safer than showing too much. If the change was out of date, the next
// description from the forge gives the access back.
func (r Resolver) Restrict(changes ...forge.Change) error {
	for _, change := range changes {
		row, err := r.tx.RepoOnForge(r.ctx, r.connection.ID, change.Repo.ID)
		if db.Missing(err) {
			continue
		}
		if err != nil {
			return fmt.Errorf("read the repository %s: %w", change.Repo.FullName, err)
		}
		if err := r.restrictRepo(model.Repo(row), change.Repo); err != nil {
			return fmt.Errorf("restrict the repository %s: %w", row.FullName, err)
		}
		if !change.Thread.IsConfidential {
			continue
		}
		if err := r.tx.MakeThreadConfidential(r.ctx, row.ID, change.Thread.Kind, change.Thread.Number); err != nil {
			return fmt.Errorf("make %s %s confidential: %w", row.FullName, change.Thread.Ref, err)
		}
	}
	return nil
}

func (r Resolver) restrictRepo(stored model.Repo, described forge.Repo) error {
	repo := stored
	if described.IsPrivate {
		repo.IsPrivate, repo.PublicKinds = true, 0
	} else if described.MembersOnly != nil {
		repo.PublicKinds &^= *described.MembersOnly
	}
	if repo == stored {
		return nil
	}
	if _, err := r.saveRepo(repo); err != nil {
		return err
	}
	// Moving the date on by a millisecond makes every description received so far count as late.
	// Otherwise a redelivery of the newest one could make the repository public again.
	seenAt, err := db.OrZero(r.tx.RepoSeenAt(r.ctx, repo.ID))
	if err != nil {
		return fmt.Errorf("read when it was last described: %w", err)
	}
	return model.Wrap(r.tx.SetRepoSeen(r.ctx, repo.ID, seenAt+1), "mark earlier descriptions as late")
}
