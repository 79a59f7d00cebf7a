package forge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belfry/app/forge/rest"
)

// Owner is the first segment of the repository's name.
func (r Repo) Owner() string {
	owner, _, _ := strings.Cut(r.FullName, "/")
	return owner
}

// Scope is what a survey is to read.
type Scope struct {
	Orgs  []string // an owner that turns out to be a person is skipped
	Repos []Repo
	// IsFull adds every repository of the organizations, and the organization of every repository.
	IsFull bool
}

// Survey is who belongs where on a forge, read in one go.
type Survey struct {
	Orgs  []Org
	Repos []Surveyed
	// Foreign are the organizations that the token may not look into, by id and name.
	Foreign []Org
	// Unread are the private repositories whose readers the token may not list.
	Unread []Repo
	// Gone are the repositories that the forge says do not exist: deleted, or hidden from the token.
	Gone []Repo
	// Gaps say what the token may not read. What is stored about those things is kept.
	Gaps []string
}

// Surveyed is a repository with its people.
type Surveyed struct {
	Repo
	Readers  []Reader
	Watchers []Person
	// These say which parts the forge gave. For any other part, what is stored is kept.
	HasDescription, HasReaders, HasWatchers bool
}

type surveyor struct {
	Survey
	api       API
	isFull    bool
	seenOrgs  map[string]bool
	seenRepos map[int64]bool
}

// TakeSurvey reads all of the scope, or fails. The exception is a refusal that concerns one
// organization or repository, which is recorded as a gap: a retry would be refused too, so
// no survey would ever succeed.
func TakeSurvey(ctx context.Context, api API, scope Scope) (Survey, error) {
	s := surveyor{api: api, isFull: scope.IsFull, seenOrgs: map[string]bool{}, seenRepos: map[int64]bool{}}
	for _, name := range scope.Orgs {
		if err := s.readOrg(ctx, name); err != nil {
			return Survey{}, err
		}
	}
	for _, repo := range scope.Repos {
		if err := s.findRepo(ctx, repo); err != nil {
			return Survey{}, err
		}
	}
	return s.Survey, nil
}

// recordGap records a refusal as a gap and returns nil. It returns any other error as it is.
func (s *surveyor) recordGap(subject string, err error) error {
	if !rest.Is(err, rest.Forbidden, rest.Missing) {
		return err
	}
	s.Gaps = append(s.Gaps, fmt.Sprintf("%s: %v", subject, err))
	return nil
}

func (s *surveyor) readOrg(ctx context.Context, name string) error {
	if s.seenOrgs[strings.ToLower(name)] {
		return nil
	}
	s.seenOrgs[strings.ToLower(name)] = true
	org, err := s.api.Org(ctx, name)
	switch {
	case org.ID == 0 && rest.Is(err, rest.Missing):
		return nil // There is no such organization: the name may be a person's.
	case err != nil:
		s.Foreign = append(s.Foreign, Org{ID: org.ID, Name: org.Name})
		return s.recordGap(name, err)
	case slices.ContainsFunc(s.Orgs, func(read Org) bool { return read.ID == org.ID && org.ID != 0 }):
		return nil // It has been read already, under another of its names.
	}
	s.Orgs = append(s.Orgs, org)
	if !s.isFull {
		return nil
	}
	repos, err := s.api.Repos(ctx, org.Name)
	if err != nil {
		return s.recordGap(name, err)
	}
	for _, repo := range repos {
		if err := s.readRepo(ctx, Surveyed{Repo: repo, HasDescription: true}); err != nil {
			return err
		}
	}
	return nil
}

// findRepo looks a known repository up by its id, since its name may belong to another by now.
// One that the forge does not describe counts as gone only if its readers are not found either,
// or if another repository has its name.
func (s *surveyor) findRepo(ctx context.Context, known Repo) error {
	if s.seenRepos[known.ID] {
		return nil
	}
	repo, err := s.api.Repo(ctx, known.ID)
	if rest.Is(err, rest.Missing) { // GitHub's look-up by id is undocumented, so try the name too.
		repo, err = s.api.RepoNamed(ctx, known.FullName)
	}
	isDescribed := err == nil
	switch {
	case rest.Is(err, rest.Missing):
		repo = known
	case err != nil:
		return s.recordGap(known.FullName, err)
	case repo.ID != known.ID:
		s.seenRepos[known.ID], s.Gone = true, append(s.Gone, known)
		return nil
	}
	if s.isFull {
		if err := s.readOrg(ctx, repo.Owner()); err != nil {
			return err
		}
	}
	return s.readRepo(ctx, Surveyed{Repo: repo, HasDescription: isDescribed})
}

func (s *surveyor) readRepo(ctx context.Context, repo Surveyed) error {
	if s.seenRepos[repo.ID] {
		return nil
	}
	s.seenRepos[repo.ID] = true
	readers, err := s.api.Readers(ctx, repo.Repo)
	if !repo.HasDescription && rest.Is(err, rest.Missing) {
		s.Gone = append(s.Gone, repo.Repo)
		return nil
	}
	repo.Readers, repo.HasReaders = mergeReaders(readers), err == nil
	if err := s.recordGap(repo.FullName, err); err != nil {
		return err
	}
	if !repo.HasReaders && !repo.HasDescription {
		return nil
	}
	if !repo.HasReaders && repo.IsPrivate {
		s.Unread = append(s.Unread, repo.Repo)
		return nil
	}
	// Watchers are only a convenience, so the readers are kept even if the watchers cannot be read.
	if repo.Watchers, err = s.api.Watchers(ctx, repo.Repo); rest.Halts(err) {
		return err
	}
	repo.HasWatchers = err == nil
	s.Repos = append(s.Repos, repo)
	return nil
}

// mergeReaders lists each reader once, with the combined rights of all their entries.
func mergeReaders(readers []Reader) []Reader {
	var merged []Reader
	indexOf := map[int64]int{}
	for _, r := range readers {
		if i, ok := indexOf[r.ID]; ok {
			r = Reader{Person: r.Person, Kinds: r.Kinds | merged[i].Kinds, IsAdmin: r.IsAdmin || merged[i].IsAdmin, IsTrusted: r.IsTrusted || merged[i].IsTrusted}
			merged[i] = r
		} else if r.Kinds != 0 {
			indexOf[r.ID], merged = len(merged), append(merged, r)
		}
	}
	return merged
}
