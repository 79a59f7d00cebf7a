package personal

import (
	"fmt"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/db"
)

// answeredRepo is the forge's answer about a repository.
type answeredRepo struct {
	forge.Repo
	refusal error
}

func (a answeredRepo) isMissing() bool { return rest.Is(a.refusal, rest.Missing) }

func isRefusal(err error) bool { return rest.Is(err, rest.Missing, rest.Forbidden) }

// askForRepo asks the forge once in a turn.
func (p *poll) askForRepo(id int64) (answeredRepo, error) {
	if answer, isKnown := p.repos[id]; isKnown {
		return answer, nil
	}
	repo, err := p.inbox.Repo(p.ctx, id)
	if err != nil && !isRefusal(err) {
		return answeredRepo{}, err
	}
	p.repos[id] = answeredRepo{repo, err}
	return p.repos[id], nil
}

// repoOf describes a thread's repository. It asks the forge if the list gave only a part of that, or did so some time ago. It
// also asks if the repository is private and isProofNeeded: reading the thread itself is proof enough of access.
func (p *poll) repoOf(l listedThread, isProofNeeded bool) (answeredRepo, error) {
	repo := l.n.Repo
	_, isAsked := p.repos[repo.ID]
	switch isWhole := repo.URL != "" && l.isUnsettled() && l.Attempts == 0; {
	case repo.ID == accountRepoID:
		return answeredRepo{Repo: repo}, nil
	case p.isTokenShort(l):
		return answeredRepo{repo, &rest.Error{Fault: rest.Missing}}, nil
	case isWhole && (!repo.IsPrivate || !isProofNeeded) && !isAsked:
		return answeredRepo{Repo: repo}, nil
	}
	answer, err := p.askForRepo(repo.ID)
	if answer.ID == 0 {
		answer.Repo = repo
		answer.IsPrivate = true
	}
	return answer, err
}

// withRepoIDs gives each notification a repository with an id. It leaves out those whose repository the forge does not show.
func (p *poll) withRepoIDs(notifications []forge.Notification) (all []forge.Notification, err error) {
	named := map[string]forge.Repo{}
	for _, n := range notifications {
		switch {
		case n.Repo.ID > 0:
		case n.Repo.FullName == "":
			n.Repo = forge.Repo{ID: accountRepoID, OwnerID: accountRepoID, FullName: hostOf(p.connection) + "/account", URL: p.connection.URL, IsPrivate: true}
		default:
			if n.Repo, err = p.repoNamed(n, named); err != nil {
				return nil, err
			}
		}
		if n.Repo.ID != 0 && n.Thread.Number > 0 {
			all = append(all, n)
		}
	}
	return all, nil
}

// repoNamed makes no request for a thread that the token has brought before, or for a name that is in named.
func (p *poll) repoNamed(n forge.Notification, named map[string]forge.Repo) (forge.Repo, error) {
	name := n.Repo.FullName
	id, err := db.OrZero(p.db.TokenRepoNamed(p.ctx, db.TokenRepoNamedParams{
		TokenID: p.token.ID, ConnectionID: p.connection.ID, Name: name, Kind: n.Thread.Kind, Number: n.Thread.Number,
	}))
	if err != nil {
		return forge.Repo{}, fmt.Errorf("look for the repository %s: %w", name, err)
	}
	if id != 0 {
		return forge.Repo{ID: id, FullName: name}, nil
	}
	if _, isAsked := named[name]; !isAsked {
		repo, err := p.inbox.RepoNamed(p.ctx, name)
		if err != nil && !isRefusal(err) {
			return forge.Repo{}, err
		}
		named[name] = repo
	}
	return named[name], nil
}
