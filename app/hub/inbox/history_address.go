package inbox

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// threadAtAddress gives the zero thread if the address leads to none that the user may read.
func (s *Inboxes) threadAtAddress(ctx context.Context, user model.User, address input.ThreadAddress, isOwnHost bool, forges []model.ForgeLink) (model.Thread, error) {
	if address.ID != 0 && isOwnHost {
		thread, err := s.access.ThreadByID(ctx, user, address.ID)
		if model.KindOf(err) == model.KindNotFound {
			return model.Thread{}, nil
		}
		return thread, err
	}
	repos, err := s.reposAt(ctx, address, isOwnHost, forges)
	if err != nil {
		return model.Thread{}, err
	}
	for _, repo := range repos {
		thread, err := s.threadIn(ctx, user, repo, address)
		if model.KindOf(err) != model.KindNotFound {
			return thread, err
		}
	}
	return model.Thread{}, nil
}

// reposAt lists the repositories that an address may mean, the likeliest first.
func (s *Inboxes) reposAt(ctx context.Context, address input.ThreadAddress, isOwnHost bool, forges []model.ForgeLink) (repos []db.Repo, err error) {
	if isOwnHost {
		switch repo, err := s.db.RepoBySlug(ctx, address.Repo); {
		case db.Missing(err):
		case err != nil:
			return nil, fmt.Errorf("look up a repository by its slug: %w", err)
		default:
			repos = append(repos, repo)
		}
	}
	if address.Host == "" {
		named, err := s.db.ReposCalled(ctx, address.Repo)
		if err != nil {
			return nil, fmt.Errorf("look up repositories by their name: %w", err)
		}
		return append(repos, named...), nil
	}
	for _, prefix := range []string{"https://", "http://", "https://www."} {
		found, err := s.db.ReposAtAddress(ctx, prefix+address.Host+"/"+address.Repo)
		if err != nil {
			return nil, fmt.Errorf("look up repositories by their URL: %w", err)
		}
		repos = append(repos, found...)
	}
	// The URLs that a forge reports may have another host than its connection, so also look by name.
	for _, forge := range forges {
		name := strings.ToLower("/" + address.Repo)
		if base, err := url.Parse(strings.ToLower(forge.URL)); err == nil {
			name = strings.TrimPrefix(name, base.Path)
		}
		found, err := s.db.ReposCalledOn(ctx, strings.TrimPrefix(name, "/"), forge.ID)
		if err != nil {
			return nil, fmt.Errorf("look up repositories on connection %s: %w", forge.Name, err)
		}
		repos = append(repos, found...)
	}
	return repos, nil
}

func (s *Inboxes) threadIn(ctx context.Context, user model.User, repo db.Repo, address input.ThreadAddress) (model.Thread, error) {
	var id model.ThreadID
	var err error
	switch {
	case address.Tag != "":
		id, err = s.db.ReleaseByTag(ctx, repo.ID, address.Tag)
	case address.Page != "":
		id, err = s.db.ThreadAtForgePage(ctx, repo.ID, address.Kind, address.Page)
	default:
		ref := access.ThreadRef{Repo: repo.Slug, Kind: address.Kind, Number: address.Number}
		thread, err := s.access.Thread(ctx, user, ref)
		if ref.Kind != model.Issue || model.KindOf(err) != model.KindNotFound {
			return thread, err
		}
		// People write a discussion as #12 too.
		ref.Kind = model.Discussion
		return s.access.Thread(ctx, user, ref)
	}
	if err != nil {
		return model.Thread{}, db.OrNotFound(err, "thread")
	}
	return s.access.ThreadByID(ctx, user, id)
}

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return input.HostOf(u)
}
