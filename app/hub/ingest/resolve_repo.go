package ingest

import (
	"cmp"
	"fmt"
	"strings"

	"belfry/app/forge"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// Repo finds or creates a repository, and stores the name and visibility that it had at the
// given time, which is zero if the forge gave no date. If a newer description has been stored,
// nothing changes: a late webhook must not undo a rename or make a private repository public.
// Repo then sets isLate, for the people and organizations that the resolver is given next.
func (r *Resolver) Repo(described forge.Repo, at model.Time) (model.Repo, error) {
	row, err := db.OrZero(r.tx.RepoOnForge(r.ctx, r.connection.ID, described.ID))
	if err != nil {
		return model.Repo{}, fmt.Errorf("read the repository %s: %w", described.FullName, err)
	}
	stored := model.Repo(row)
	if r.isPersonal && stored.ID != 0 && !stored.IsPersonal {
		return stored, nil
	}
	if err := r.shareRepo(&stored); err != nil {
		return stored, err
	}
	seenAt, err := db.OrZero(r.tx.RepoSeenAt(r.ctx, stored.ID))
	if err != nil {
		return stored, fmt.Errorf("read when %s was last described: %w", described.FullName, err)
	}
	at = max(at, described.UpdatedAt)
	r.isLate = at != 0 && at < seenAt
	if r.isLate {
		if stored.DefaultBranch != "" || described.DefaultBranch == "" {
			return stored, nil
		}
		stored.DefaultBranch = CleanText(described.DefaultBranch) // The newer one did not say.
		return r.saveRepo(stored)
	}
	// A description without a date may be an old one, so it cannot make the repository public.
	if at == 0 && stored.IsPrivate {
		described.IsPrivate = true
	}
	repo, err := r.updatedRepo(stored, described)
	if err != nil {
		return repo, err
	}
	if repo != stored {
		if repo, err = r.saveRepo(repo); err != nil {
			return repo, err
		}
	}
	if at > seenAt {
		if err := r.tx.SetRepoSeen(r.ctx, repo.ID, at); err != nil {
			return repo, fmt.Errorf("record when %s was last described: %w", repo.FullName, err)
		}
	}
	return repo, nil
}

// updatedRepo is the repository with the description applied to it. The caller saves it.
func (r Resolver) updatedRepo(repo model.Repo, described forge.Repo) (model.Repo, error) {
	// If a repository stays public and the forge does not say which features are for members
	// only, no case applies, and what was known stands.
	switch {
	case described.IsPrivate:
		repo.PublicKinds = 0
	case described.MembersOnly != nil:
		repo.PublicKinds = model.AccessKinds &^ *described.MembersOnly
	case repo.ID == 0 || repo.IsPrivate:
		repo.PublicKinds = model.AccessKinds
	}
	repo.ConnectionID, repo.ForgeID, repo.IsPrivate = r.connection.ID, described.ID, described.IsPrivate
	repo.FullName, repo.ForgeURL = CleanText(described.FullName), cmp.Or(input.SafeLink(described.URL), repo.ForgeURL)
	repo.DefaultBranch = cmp.Or(CleanText(described.DefaultBranch), repo.DefaultBranch)
	owner, name, _ := strings.Cut(repo.FullName, "/")
	org, err := r.Org(described.OwnerID, owner)
	if err != nil {
		return repo, err
	}
	repo.OrgID, repo.Slug = org.ID, org.Slug+"/"+model.SlugSegment(name)
	return repo, nil
}

// saveRepo inserts or updates a repository. If another one has its slug, the name has passed
// on at the forge, and that one gets a placeholder until the forge says what it is called now.
func (r Resolver) saveRepo(repo model.Repo) (model.Repo, error) {
	if err := r.tx.VacateRepoSlug(r.ctx, repo.Slug, repo.ID); err != nil {
		return repo, fmt.Errorf("free the name %s: %w", repo.Slug, err)
	}
	if repo.ID != 0 {
		err := r.tx.UpdateForgeRepo(r.ctx, db.UpdateForgeRepoParams{
			ID: repo.ID, OrgID: repo.OrgID, Slug: repo.Slug, FullName: repo.FullName,
			IsPrivate: repo.IsPrivate, PublicKinds: repo.PublicKinds, ForgeURL: repo.ForgeURL, DefaultBranch: repo.DefaultBranch,
		})
		return repo, model.Wrap(err, "update the repository %s", repo.Slug)
	}
	row, err := r.tx.InsertRepo(r.ctx, db.InsertRepoParams{
		OrgID: repo.OrgID, IsPersonal: r.isPersonal, ConnectionID: repo.ConnectionID, ForgeID: repo.ForgeID, Slug: repo.Slug, FullName: repo.FullName,
		IsPrivate: repo.IsPrivate, PublicKinds: repo.PublicKinds, ForgeURL: repo.ForgeURL, DefaultBranch: repo.DefaultBranch,
	})
	return model.Repo(row), model.Wrap(err, "create the repository %s", repo.Slug)
}
