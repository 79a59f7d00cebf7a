package activity

import (
	"strings"

	"belfry/app/model"
	"belfry/db"
)

// newlyMentioned finds those whom a text names for the first time.
func (a Action) newlyMentioned(thread model.Thread, text model.TextID, names model.Mentions) ([]addressee, error) {
	var named []addressee
	for _, name := range names {
		found, err := a.resolveMention(thread.Repo, name)
		if db.Missing(err) {
			continue // It stays news: a sync may yet show that it is someone's new login.
		}
		if err != nil {
			return nil, err
		}
		isNew, err := isNews(a.tx.AnnounceMention(a.ctx, thread.ID, text.Kind, text.Number, name))
		if err != nil {
			return nil, err
		}
		if isNew {
			named = append(named, found...)
		}
	}
	return a.amongReaders(thread, named)
}

func (a Action) resolveMention(repo model.Repo, name string) ([]addressee, error) {
	if org, team, isTeam := strings.Cut(name, "/"); isTeam {
		row, err := a.tx.TeamByMention(a.ctx, repo.ConnectionID, org, team)
		if err != nil {
			return nil, err
		}
		return a.members(model.Team(row), model.ReasonTeamMention)
	}
	row, err := a.tx.PersonByLogin(a.ctx, name, repo.ConnectionID)
	if err != nil {
		return nil, err
	}
	return []addressee{{person: model.Person(row), reason: model.ReasonMentioned}}, nil
}

func (a Action) members(team model.Team, reason model.Reason) ([]addressee, error) {
	rows, err := a.tx.TeamMembers(a.ctx, team.ID)
	return model.Map(rows, func(p db.Person) addressee { return addressee{model.Person(p), reason, team.Name} }), err
}

// amongReaders leaves out the accounts that may not read the thread, so that
// naming them does not even subscribe them.
func (a Action) amongReaders(thread model.Thread, named []addressee) ([]addressee, error) {
	var kept []addressee
	for _, to := range named {
		reads, err := a.tx.ReadsThread(a.ctx, thread.ID, to.person.UserID)
		if err != nil {
			return nil, err
		}
		if reads || to.person.UserID == 0 {
			kept = append(kept, to)
		}
	}
	return kept, nil
}

// echo gives an event to those newly mentioned in its text, and to them alone.
func (a Action) echo(event model.Event, text model.TextID, names model.Mentions) error {
	named, err := a.newlyMentioned(event.Thread, text, names)
	if err != nil || len(named) == 0 {
		return err
	}
	event.IsEcho = true
	return a.Emit(event, named...)
}
