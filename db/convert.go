package db

import (
	"context"

	"belfry/app/model"
)

// Rows of users, people, orgs, teams and repos convert directly, as in
// model.User(row). Threads and events take parts from several tables.

// Model is the thread in its repository.
func (t Thread) Model(repo model.Repo) model.Thread {
	return model.Thread{
		ID: t.ID, Repo: repo, Kind: t.Kind, Number: t.Number, Ref: t.Ref, Title: t.Title, State: t.State,
		IsDraft: t.IsDraft, IsConfidential: t.IsConfidential, IsPersonal: t.IsPersonal, HeadSHA: t.HeadSHA, AuthorID: t.AuthorID,
		ForgeURL: t.ForgeURL, CreatedAt: t.CreatedAt, UpdatedAt: t.UpdatedAt,
		Labels: t.Labels, BaseBranch: t.BaseBranch, HeadBranch: t.HeadBranch, MergeSHA: t.MergeSHA, MergerID: t.MergerID,
		Size: model.Size{Files: t.ChangedFiles, Additions: t.Additions, Deletions: t.Deletions},
	}
}

// Model is the connection without its secrets.
func (c Connection) Model() model.Connection {
	return model.Connection{ID: c.ID, Name: c.Name, Kind: c.Kind, URL: c.URL, HasToken: len(c.Token) > 0, HasApp: c.HasApp, KeepsExcerpts: c.IsKeepingExcerpts}
}

// Model is the event on its thread.
func (e Event) Model(thread model.Thread, actor model.Person) model.Event {
	return model.Event{
		ID: e.ID, Kind: e.Kind, Thread: thread, Actor: actor, Details: e.Details, Text: model.TextID{Kind: e.TextKind, Number: e.TextNumber},
		IsEcho: e.IsEcho, IsInternal: e.IsInternal, IsRetracted: e.IsRetracted, OwnerID: e.OwnerUserID,
		HappenedAt: e.HappenedAt, CreatedAt: e.CreatedAt,
	}
}

// Thread loads a thread, whoever may read it.
func (q *Queries) Thread(ctx context.Context, id model.ThreadID) (model.Thread, error) {
	row, err := q.ThreadRow(ctx, id)
	return row.Thread.Model(model.Repo(row.Repo)), err
}

// Person loads a person. No id gives nobody.
func (q *Queries) Person(ctx context.Context, id model.PersonID) (model.Person, error) {
	if id == 0 {
		return model.Person{}, nil
	}
	row, err := q.PersonByID(ctx, id)
	return model.Person(row), err
}

// Event loads an event, whoever may read it.
func (q *Queries) Event(ctx context.Context, id model.EventID) (model.Event, error) {
	row, err := q.EventRow(ctx, id)
	if err != nil {
		return model.Event{}, err
	}
	actor, err := q.Person(ctx, row.Event.ActorID)
	return row.Event.Model(row.Thread.Model(model.Repo(row.Repo)), actor), err
}

// AddThread stores a new thread and returns it with its id.
func (tx *Tx) AddThread(ctx context.Context, t model.Thread) (model.Thread, error) {
	var err error
	t.ID, err = tx.InsertThread(ctx, InsertThreadParams{
		RepoID: t.Repo.ID, Kind: t.Kind, Number: t.Number, Ref: t.Ref, Title: t.Title, State: t.State,
		IsDraft: t.IsDraft, IsConfidential: t.IsConfidential, IsPersonal: t.IsPersonal, HeadSHA: t.HeadSHA, AuthorID: t.AuthorID,
		ForgeURL: t.ForgeURL, CreatedAt: t.CreatedAt, UpdatedAt: t.UpdatedAt,
		Labels: t.Labels, BaseBranch: t.BaseBranch, HeadBranch: t.HeadBranch, MergeSHA: t.MergeSHA, MergerID: t.MergerID,
		ChangedFiles: t.Size.Files, Additions: t.Size.Additions, Deletions: t.Size.Deletions,
	})
	return t, err
}

const (
	threadColumns = `(ref, title, state, is_draft, is_confidential, head_sha, author_id, forge_url, created_at,
    labels, base_branch, head_branch, changed_files, additions, deletions, merge_sha, merger_id)`
	threadValues = `(?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18)`
	// Most events change only a thread's date, and SQLite would write every index of the columns that are set.
	updateThread = `
UPDATE threads SET ` + threadColumns + ` = ` + threadValues + ` WHERE id = ?1 AND ` + threadColumns + ` IS NOT ` + threadValues
)

// SaveThread stores all that can change in a thread.
func (tx *Tx) SaveThread(ctx context.Context, t model.Thread) error {
	_, err := tx.db.ExecContext(ctx, updateThread, t.ID, t.Ref, t.Title, t.State, t.IsDraft, t.IsConfidential, t.HeadSHA, t.AuthorID, t.ForgeURL, t.CreatedAt,
		t.Labels, t.BaseBranch, t.HeadBranch, t.Size.Files, t.Size.Additions, t.Size.Deletions, t.MergeSHA, t.MergerID)
	if err != nil {
		return err
	}
	return tx.TouchThread(ctx, t.UpdatedAt, t.ID)
}

// ForgeTime is what the forge's clock shows now, going by the token's last poll.
func (t ForgeToken) ForgeTime(now model.Time) model.Time { return t.ListedAt.Add(now.Sub(t.PolledAt)) }
