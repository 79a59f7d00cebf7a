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
		if err := r.restrictRepo(model.Repo(row), change); err != nil {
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

func (r Resolver) restrictRepo(stored model.Repo, change forge.Change) error {
	repo, described := stored, change.Repo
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
	seenAt, err := db.OrZero(r.tx.RepoSeenAt(r.ctx, repo.ID))
	if err != nil {
		return fmt.Errorf("read when it was last described: %w", err)
	}
	if change, err = r.correctDates(change, r.tx.Now); err != nil {
		return err
	}
	// From now on every description received so far counts as late, and so does any that is older
	// than this change. Otherwise one of them could arrive and make the repository public again.
	seenAt = max(seenAt+1, change.At, change.Thread.UpdatedAt, change.Repo.UpdatedAt)
	return model.Wrap(r.tx.SetRepoSeen(r.ctx, repo.ID, seenAt), "mark earlier descriptions as late")
}
