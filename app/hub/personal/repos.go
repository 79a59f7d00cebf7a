package personal

import (
	"fmt"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// answeredRepo is the forge's answer about a repository.
type answeredRepo struct {
	forge.Repo
	isHidden bool
}

func isHidden(err error) bool { return rest.Is(err, rest.Missing, rest.Forbidden) }

// askForRepo asks the forge once in a turn.
func (p *poll) askForRepo(id int64) (answeredRepo, error) {
	if answer, isKnown := p.repos[id]; isKnown {
		return answer, nil
	}
	repo, err := p.inbox.Repo(p.ctx, id)
	if err != nil && !isHidden(err) {
		return answeredRepo{}, err
	}
	p.repos[id] = answeredRepo{repo, err != nil}
	return p.repos[id], nil
}

// repoOf describes a notification's repository. It asks the forge if the list gave only a part, or if the
// repository is private and isProofNeeded: reading the thread itself is proof enough of access.
func (p *poll) repoOf(n forge.Notification, isProofNeeded bool) (answeredRepo, error) {
	switch isWhole := n.Repo.URL != ""; {
	case n.Repo.ID == accountRepoID:
		return answeredRepo{Repo: n.Repo}, nil
	case isWhole && n.Repo.IsPrivate && p.token.Limits.Has(model.NoPrivateThreads):
		return answeredRepo{n.Repo, true}, nil
	case isWhole && (!n.Repo.IsPrivate || !isProofNeeded) && !p.repos[n.Repo.ID].isHidden:
		return answeredRepo{Repo: n.Repo}, nil
	}
	answer, err := p.askForRepo(n.Repo.ID)
	if answer.isHidden {
		answer.Repo = n.Repo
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
		if err != nil && !isHidden(err) {
			return forge.Repo{}, err
		}
		named[name] = repo
	}
	return named[name], nil
}
