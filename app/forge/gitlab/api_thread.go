package gitlab

import (
	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/markdown"
	"belfry/app/model"
)

// listedThread is an issue or a merge request as the API gives one.
type listedThread struct {
	branches
	IID          int64      `json:"iid"`
	Title        string     `json:"title"`
	Description  string     `json:"description"`
	State        string     `json:"state"`
	Draft        bool       `json:"draft"`
	Confidential bool       `json:"confidential"`
	SHA          string     `json:"sha"`
	URL          string     `json:"web_url"`
	Labels       []string   `json:"labels"`
	MovedToID    int64      `json:"moved_to_id"`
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

func threadsPath(repo forge.Repo, kind model.ThreadKind) string {
	if kind == model.Pull {
		return rest.Path("/projects/%d/merge_requests", repo.ID)
	}
	return rest.Path("/projects/%d/issues", repo.ID)
}

func threadPath(repo forge.Repo, kind model.ThreadKind, number int64) string {
	return threadsPath(repo, kind) + rest.Path("/%d", number)
}

func (t listedThread) thread(kind model.ThreadKind) forge.Thread {
	thread := t.addTo(forge.Thread{
		Kind: kind, Number: t.IID, Ref: ref(kind, t.IID), Title: t.Title, URL: t.URL, Labels: t.Labels,
		State: threadState(t.State), IsDraft: t.Draft, IsConfidential: t.Confidential, HeadSHA: t.SHA,
		Author: t.Author.person(), Assignees: forge.Map(t.Assignees, user.person), Reviewers: forge.Map(t.Reviewers, user.person),
		Body: t.Description, Mentions: markdown.Mentions(t.Description), CreatedAt: t.CreatedAt.Time, UpdatedAt: t.UpdatedAt.Time,
	})
	if thread.State == model.Merged { // Until then, merge_user is whoever set it to merge by itself.
		thread.Merger = t.MergedBy.person()
	}
	return thread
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
	for _, c := range notedChanges(thread, notes) {
		history.Add(c)
	}
	if thread.State == model.Merged {
		history.Add(forge.Change{Action: forge.Closed, Actor: thread.Merger, At: t.MergedAt.Time})
	} else {
		history.Add(forge.Change{Action: forge.Closed, Actor: t.ClosedBy.person(), At: t.ClosedAt.Time})
	}
	return history
}
