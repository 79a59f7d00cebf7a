package gitlab

import (
	"context"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/markdown"
	"belfry/app/model"
)

// listedThread is an issue or a merge request as the API gives one.
type listedThread struct {
	IID          int64      `json:"iid"`
	Title        string     `json:"title"`
	Description  string     `json:"description"`
	State        string     `json:"state"`
	Draft        bool       `json:"draft"`
	Confidential bool       `json:"confidential"`
	SHA          string     `json:"sha"`
	URL          string     `json:"web_url"`
	Author       user       `json:"author"`
	Assignees    []user     `json:"assignees"`
	Reviewers    []user     `json:"reviewers"`
	ClosedBy     user       `json:"closed_by"`
	MergedBy     user       `json:"merge_user"`
	CreatedAt    forge.Time `json:"created_at"`
	UpdatedAt    forge.Time `json:"updated_at"`
	ClosedAt     forge.Time `json:"closed_at"`
	MergedAt     forge.Time `json:"merged_at"`
}

func (t listedThread) thread(kind model.ThreadKind) forge.Thread {
	return forge.Thread{
		Kind: kind, Number: t.IID, Ref: ref(kind, t.IID), Title: t.Title, URL: t.URL,
		State: threadState(t.State), IsDraft: t.Draft, IsConfidential: t.Confidential, HeadSHA: t.SHA,
		Author: t.Author.person(), Assignees: forge.Map(t.Assignees, user.person), Reviewers: forge.Map(t.Reviewers, user.person),
		Mentions: markdown.Mentions(t.Description), CreatedAt: t.CreatedAt.Time, UpdatedAt: t.UpdatedAt.Time,
	}
}

// Changes implements forge.API.
func (a *API) Changes(ctx context.Context, repo forge.Repo, since model.Time) ([]forge.Change, error) {
	merges, err := a.changesOf(ctx, repo, since, model.Pull, "merge_requests")
	if err != nil {
		return nil, err
	}
	if since == 0 {
		return merges, nil
	}
	issues, err := a.changesOf(ctx, repo, since, model.Issue, "issues")
	if err != nil {
		return nil, err
	}
	return append(merges, issues...), nil
}

func (a *API) changesOf(ctx context.Context, repo forge.Repo, since model.Time, kind model.ThreadKind, segment string) ([]forge.Change, error) {
	path, query := rest.Path("/projects/%d/%s", repo.ID, segment), "?state=opened"
	if since != 0 {
		query = "?updated_after=" + since.String()
	}
	listed, err := rest.List[listedThread](ctx, a.client, path+query)
	if rest.Is(err, rest.Forbidden) {
		return nil, nil // The project has switched the feature off.
	}
	if err != nil {
		return nil, err
	}
	byNumber := map[int64]listedThread{}
	threads := forge.Map(listed, func(t listedThread) forge.Thread {
		byNumber[t.IID] = t
		return t.thread(kind)
	})
	return forge.Histories(threads, since, func(thread forge.Thread) (*forge.History, error) {
		notes, err := rest.List[listedNote](ctx, a.client, path+rest.Path("/%d/notes?sort=asc", thread.Number))
		if err != nil {
			return nil, err
		}
		return byNumber[thread.Number].history(repo, thread, notes), nil
	})
}

func (t listedThread) history(repo forge.Repo, thread forge.Thread, notes []listedNote) *forge.History {
	history := forge.NewHistory(repo, thread)
	// GitLab may write no system note for the assignees and reviewers that a thread is opened
	// with, so all are first dated at the opening. A later note about one of them supersedes that.
	for _, p := range thread.Assignees {
		history.Add(forge.Change{Action: forge.Assigned, Actor: thread.Author, At: thread.CreatedAt, People: []forge.Person{p}})
	}
	for _, p := range thread.Reviewers {
		history.Add(forge.Change{Action: forge.ReviewRequested, Actor: thread.Author, At: thread.CreatedAt, People: []forge.Person{p}})
	}
	for _, note := range notes {
		for _, c := range note.changes(thread) {
			history.Add(c)
		}
	}
	if thread.State == model.Merged {
		history.Add(forge.Change{Action: forge.Closed, Actor: t.MergedBy.person(), At: t.MergedAt.Time})
	} else {
		history.Add(forge.Change{Action: forge.Closed, Actor: t.ClosedBy.person(), At: t.ClosedAt.Time})
	}
	return history
}
