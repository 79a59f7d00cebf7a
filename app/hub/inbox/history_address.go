package inbox

import (
	"context"
	"net/url"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// threadAtAddress gives the zero thread if the address leads to none that the user may read.
func (s *Inboxes) threadAtAddress(ctx context.Context, user model.User, address input.ThreadAddress, isOwnHost bool, forges []model.ForgeLink) (model.Thread, error) {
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
	add := func(rows []db.Repo, failure error) {
		if repos = append(repos, rows...); err == nil {
			err = failure
		}
	}
	if isOwnHost {
		if repo, failure := s.db.RepoBySlug(ctx, address.Repo); !db.Missing(failure) {
			add([]db.Repo{repo}, failure)
		}
	}
	if address.Host == "" {
		add(s.db.ReposCalled(ctx, address.Repo))
		return repos, err
	}
	for _, start := range []string{"https://", "http://", "https://www."} {
		add(s.db.ReposAtAddress(ctx, start+address.Host+"/"+address.Repo))
	}
	// A forge's links may name another host than the one that it was connected at.
	for _, forge := range forges {
		name := strings.ToLower("/" + address.Repo)
		if base, failure := url.Parse(strings.ToLower(forge.URL)); failure == nil {
			name = strings.TrimPrefix(name, base.Path)
		}
		add(s.db.ReposCalledOn(ctx, strings.TrimPrefix(name, "/"), forge.ID))
	}
	return repos, err
}

func (s *Inboxes) threadIn(ctx context.Context, user model.User, repo db.Repo, address input.ThreadAddress) (model.Thread, error) {
	if address.Tag == "" {
		return s.access.Thread(ctx, user, access.ThreadRef{Repo: repo.Slug, Kind: address.Kind, Number: address.Number})
	}
	id, err := s.db.ReleaseByTag(ctx, repo.ID, address.Tag)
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
