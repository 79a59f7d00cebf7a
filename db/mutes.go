package db

import (
	"context"

	"belfry/app/model"
)

// Model is the mute, without the words for its subject.
func (m Mute) Model() model.Mute {
	mute := model.Mute{ID: m.ID, Subject: model.MuteBots, ExpiresAt: m.ExpiresAt}
	switch {
	case m.ThreadID != 0:
		mute.Subject, mute.SubjectID = model.MuteThread, int64(m.ThreadID)
	case m.RepoID != 0:
		mute.Subject, mute.SubjectID = model.MuteRepo, int64(m.RepoID)
	case m.OrgID != 0:
		mute.Subject, mute.SubjectID = model.MuteOrg, int64(m.OrgID)
	case m.ActorID != 0:
		mute.Subject, mute.SubjectID = model.MuteActor, int64(m.ActorID)
	}
	return mute
}

// NameMute adds the words for a mute's subject, whoever may see it.
func (q *Queries) NameMute(ctx context.Context, m model.Mute) (model.Mute, error) {
	connection, err := q.nameSubject(ctx, &m)
	if err == nil && connection != 0 {
		m.Forge, err = q.ConnectionName(ctx, connection)
	}
	return m, err
}

func (q *Queries) nameSubject(ctx context.Context, m *model.Mute) (model.ConnectionID, error) {
	switch m.Subject {
	case model.MuteThread:
		thread, err := q.Thread(ctx, model.ThreadID(m.SubjectID))
		m.Name, m.Title, m.Path = thread.Repo.FullName+" "+thread.Ref, thread.Title, thread.Path()
		return thread.Repo.ConnectionID, err
	case model.MuteRepo:
		repo, err := q.RepoByID(ctx, model.RepoID(m.SubjectID))
		m.Name, m.Path = repo.FullName, model.Repo(repo).Path()
		return repo.ConnectionID, err
	case model.MuteOrg:
		org, err := q.OrgByID(ctx, model.OrgID(m.SubjectID))
		m.Name = org.Name
		return org.ConnectionID, err
	case model.MuteActor:
		person, err := q.Person(ctx, model.PersonID(m.SubjectID))
		m.Name = person.Login
		return person.ConnectionID, err
	default:
		m.Name = "All bots"
		return 0, nil
	}
}

// AddMute stores a mute of a subject that the user has not muted.
func (tx *Tx) AddMute(ctx context.Context, user model.UserID, m model.Mute) (model.MuteID, error) {
	row := InsertMuteParams{UserID: user, ExpiresAt: m.ExpiresAt}
	switch m.Subject {
	case model.MuteThread:
		row.ThreadID = model.ThreadID(m.SubjectID)
	case model.MuteRepo:
		row.RepoID = model.RepoID(m.SubjectID)
	case model.MuteOrg:
		row.OrgID = model.OrgID(m.SubjectID)
	case model.MuteActor:
		row.ActorID = model.PersonID(m.SubjectID)
	default:
		row.IsBots = true
	}
	return tx.InsertMute(ctx, row)
}
