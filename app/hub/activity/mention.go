package activity

import (
	"fmt"
	"slices"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// mentioned finds the people whom a text mentions, and records those mentions, so that
// an edit or a redelivery of the text does not notify them again.
func (a Action) mentioned(thread model.Thread, text model.TextID, names model.Mentions) ([]addressee, error) {
	var named []addressee
	for _, name := range names {
		found, err := a.resolveMention(thread.Repo, name)
		if db.Missing(err) {
			// The name is not recorded as announced. A sync may yet show that it is someone's new
			// login, and they are then notified when this text arrives again.
			continue
		}
		if err != nil {
			return nil, err
		}
		added, err := a.tx.AnnounceMention(a.ctx, thread.ID, text.Kind, text.Number, name)
		if err != nil {
			return nil, fmt.Errorf("record the mention of %q on thread %d: %w", name, thread.ID, err)
		}
		for _, to := range found {
			if to.mention = name; added == 0 {
				to.obstacle = model.ObstacleMentionedBefore
			}
			named = append(named, to)
		}
	}
	return a.checkAccess(thread, named)
}

// KeepMentions records which of a text's announced mentions it still has after an edit.
// What still waits to be sent of the others is skipped when it falls due.
func (a Action) KeepMentions(thread model.Thread, text model.TextID, names model.Mentions) error {
	err := a.tx.KeepMentions(a.ctx, db.KeepMentionsParams{
		ThreadID: thread.ID, TextKind: text.Kind, TextNumber: text.Number, Names: " " + strings.Join(names, " ") + " ", EditedAt: a.At,
	})
	return model.Wrap(err, "record the mentions that a text on thread %d has kept", thread.ID)
}

// resolveMention finds whom a login or an org/team stands for. If there is no such name, the
// error is one that db.Missing recognizes.
func (a Action) resolveMention(repo model.Repo, name string) ([]addressee, error) {
	if org, team, isTeam := strings.Cut(name, "/"); isTeam {
		row, err := a.tx.TeamByMention(a.ctx, repo.ConnectionID, org, team)
		if err != nil {
			return nil, fmt.Errorf("find the mentioned team %q: %w", name, err)
		}
		return a.members(model.Team(row), model.ReasonTeamMention)
	}
	row, err := a.tx.PersonByLogin(a.ctx, name, repo.ConnectionID)
	if err != nil {
		return nil, fmt.Errorf("find the mentioned person %q: %w", name, err)
	}
	return []addressee{{person: model.Person(row), reason: model.ReasonMentioned}}, nil
}

func (a Action) members(team model.Team, reason model.Reason) ([]addressee, error) {
	rows, err := a.tx.TeamMembers(a.ctx, team.ID)
	if err != nil {
		return nil, fmt.Errorf("read the members of team %d: %w", team.ID, err)
	}
	return model.Map(rows, func(p db.Person) addressee {
		return addressee{person: model.Person(p), reason: reason, team: team.Name}
	}), nil
}

// readingMembers is members, with an obstacle before those who may not read the thread.
func (a Action) readingMembers(thread model.Thread, team model.Team, reason model.Reason) ([]addressee, error) {
	members, err := a.members(team, reason)
	if err != nil {
		return nil, err
	}
	return a.checkAccess(thread, members)
}

// checkAccess puts an obstacle before the accounts that may not read the thread, so that
// naming them does not even subscribe them.
func (a Action) checkAccess(thread model.Thread, named []addressee) ([]addressee, error) {
	for i, to := range named {
		if to.obstacle != "" || to.person.UserID == 0 {
			continue
		}
		reads, err := access.MayRead(a.ctx, a.tx.Queries, to.person.UserID, thread.ID)
		if err != nil {
			return nil, err
		}
		if !reads {
			named[i].obstacle = model.ObstacleNoAccess
		}
	}
	return named, nil
}

// echo emits an event that notifies only the people whom its text mentions for the first time.
// It is for a text that is not itself announced, such as an edit or the description of a draft.
func (a Action) echo(event model.Event, text model.TextID, names model.Mentions) error {
	if len(names) == 0 {
		return nil
	}
	event.IsEcho = true
	if err := a.repeatAll(event); err != nil {
		return err
	}
	named, err := a.mentioned(event.Thread, text, names)
	if err != nil {
		return err
	}
	if named, err = a.withOwedMentions(event, named); err != nil {
		return err
	}
	named = slices.DeleteFunc(named, func(to addressee) bool { return to.obstacle == model.ObstacleMentionedBefore })
	if len(named) == 0 {
		return nil
	}
	event.Details.Mentions = slices.Compact(model.Map(named, func(to addressee) string { return to.mention }))
	return a.Emit(event, named...)
}

// withOwedMentions is for the team's echo of an edit that someone's own token has read first. The token
// cannot tell an added mention from an old one, and has recorded it as announced without telling anyone else.
func (a Action) withOwedMentions(echo model.Event, named []addressee) ([]addressee, error) {
	if a.Owner != nil {
		return named, nil
	}
	original := echo
	original.IsEcho = false
	originals, err := a.factsLike(original)
	if err != nil || len(originals) == 0 {
		return named, err
	}
	echoes, err := a.factsLike(echo)
	if err != nil {
		return nil, err
	}
	stored := slices.Concat(slices.Concat(originals, echoes)...)
	for i, to := range named {
		var isOwed, isTold bool
		for _, row := range stored {
			if owner := row.Event.OwnerUserID; slices.Contains(row.Event.Details.Mentions, to.mention) {
				isOwed, isTold = isOwed || row.Event.IsOwed, isTold || owner == 0 || owner == to.person.UserID && row.IsTold
			}
		}
		if to.obstacle == model.ObstacleMentionedBefore && isOwed && !isTold {
			named[i].obstacle = ""
		}
	}
	return a.checkAccess(echo.Thread, named)
}

// repeatText is repeat for a text, followed by echo, since the text may have been edited. It
// does not tell an owner twice of a mention that Belfry could not place until now.
func (a Action) repeatText(event model.Event, text model.TextID) error {
	repeater, isTold := a, false
	repeater.OnEmit = func(kind model.EventKind, people int) {
		if isTold = a.Owner != nil; a.OnEmit != nil {
			a.OnEmit(kind, people)
		}
	}
	if err := repeater.repeat(event); err != nil {
		return err
	}
	if isTold {
		a.Owner = &Owner{UserID: a.Owner.UserID, Telling: NotTold}
	}
	return a.echo(event, text, event.Details.Mentions)
}
