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
	Orgs  []string // an owner that turns out to be a person is passed over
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
	// Gone are the repositories that the forge denies having.
	Gone []Repo
	// Gaps say what the token may not read. What is known of that stands.
	Gaps []string
}

// Surveyed is a repository with its people.
type Surveyed struct {
	Repo
	Readers  []Reader
	Watchers []Person
	// Of a part that the forge did not give, what is known stands.
	HasDescription, HasReaders, HasWatchers bool
}

type surveyor struct {
	Survey
	api       API
	isWhole   bool
	seenOrgs  map[string]bool
	seenRepos map[int64]bool
}

// TakeSurvey reads all of the scope, or fails. Only a refusal about one
// organization or repository is no failure, for it would never end.
func TakeSurvey(ctx context.Context, api API, scope Scope) (Survey, error) {
	s := surveyor{api: api, isWhole: scope.IsFull, seenOrgs: map[string]bool{}, seenRepos: map[int64]bool{}}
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

// gap notes a refusal, and passes on any other error.
func (s *surveyor) gap(subject string, err error) error {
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
		return nil
	case err != nil:
		s.Foreign = append(s.Foreign, Org{ID: org.ID, Name: org.Name})
		return s.gap(name, err)
	case slices.ContainsFunc(s.Orgs, func(read Org) bool { return read.ID == org.ID && org.ID != 0 }):
		return nil // under a former name
	}
	s.Orgs = append(s.Orgs, org)
	if !s.isWhole {
		return nil
	}
	repos, err := s.api.Repos(ctx, org.Name)
	if err != nil {
		return s.gap(name, err)
	}
	for _, repo := range repos {
		if err := s.readRepo(ctx, Surveyed{Repo: repo, HasDescription: true}); err != nil {
			return err
		}
	}
	return nil
}

// findRepo goes by the id, since the name may be another repository's by now.
// Only one that the forge neither describes nor lists readers of is gone.
func (s *surveyor) findRepo(ctx context.Context, known Repo) error {
	if s.seenRepos[known.ID] {
		return nil
	}
	repo, err := s.api.Repo(ctx, known.ID)
	if rest.Is(err, rest.Missing) { // GitHub does not document its path by id.
		repo, err = s.api.RepoNamed(ctx, known.FullName)
	}
	isDescribed := err == nil
	switch {
	case rest.Is(err, rest.Missing):
		repo = known
	case err != nil:
		return s.gap(known.FullName, err)
	case repo.ID != known.ID:
		s.seenRepos[known.ID], s.Gone = true, append(s.Gone, known)
		return nil
	}
	if s.isWhole {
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
	repo.Readers, repo.HasReaders = merged(readers), err == nil
	if err := s.gap(repo.FullName, err); err != nil || !repo.HasReaders && !repo.HasDescription {
		return err
	}
	if !repo.HasReaders && repo.IsPrivate {
		s.Unread = append(s.Unread, repo.Repo)
		return nil
	}
	// Watchers are a convenience, and no reason to do without the readers.
	if repo.Watchers, err = s.api.Watchers(ctx, repo.Repo); rest.Halts(err) {
		return err
	}
	repo.HasWatchers = err == nil
	s.Repos = append(s.Repos, repo)
	return nil
}

// merged lists each reader once, with all that their ways in allow.
func merged(readers []Reader) []Reader {
	var once []Reader
	at := map[int64]int{}
	for _, r := range readers {
		if i, ok := at[r.ID]; ok {
			r = Reader{Person: r.Person, Kinds: r.Kinds | once[i].Kinds, IsAdmin: r.IsAdmin || once[i].IsAdmin, IsTrusted: r.IsTrusted || once[i].IsTrusted}
			once[i] = r
		} else if r.Kinds != 0 {
			at[r.ID], once = len(once), append(once, r)
		}
	}
	return once
}
