package api

import (
	"net/http"

	"belfry/app/hub/local"
	"belfry/app/model"
)

type threadJSON struct {
	ID       model.ThreadID `json:"id"`
	Number   int64          `json:"number"`
	Ref      string         `json:"ref"`
	Title    string         `json:"title"`
	State    model.State    `json:"state"`
	HeadSHA  *string        `json:"head_sha"`
	MergeSHA *string        `json:"merge_commit_sha"`
	URL      string         `json:"url"`
	ForgeURL *string        `json:"forge_url"`
	threadFactsJSON
}

// threadFactsJSON is what a thread and its line in an inbox both say.
type threadFactsJSON struct {
	Type      string   `json:"type"`
	Draft     bool     `json:"draft"`
	Labels    []string `json:"labels"`
	Base      *string  `json:"base"`
	Head      *string  `json:"head"`
	Additions int64    `json:"additions"`
	Deletions int64    `json:"deletions"`
	Files     int64    `json:"changed_files"`
}

func threadOf(t model.Thread) threadJSON {
	return threadJSON{
		ID: t.ID, Number: t.Number, Ref: t.Ref, Title: t.Title, State: t.State, HeadSHA: orNull(t.HeadSHA), MergeSHA: orNull(t.MergeSHA),
		URL: t.Path(), ForgeURL: orNull(t.ForgeURL), threadFactsJSON: threadFactsOf(t),
	}
}

func threadFactsOf(t model.Thread) threadFactsJSON {
	return threadFactsJSON{
		Type: t.Kind.String(), Draft: t.IsDraft, Labels: t.Labels.Names(), Base: orNull(t.BaseBranch), Head: orNull(t.HeadBranch),
		Additions: t.Size.Additions, Deletions: t.Size.Deletions, Files: t.Size.Files,
	}
}

// answerThread answers with the thread that an action returns.
func (r *request) answerThread(status int) func(model.Thread, error) error {
	return func(thread model.Thread, err error) error {
		if err != nil {
			return err
		}
		return r.JSON(status, threadOf(thread))
	}
}

type noteJSON struct {
	ID       int64          `json:"id"`
	ThreadID model.ThreadID `json:"thread_id"`
	URL      string         `json:"url"`
}

func (r *request) answerNote(note local.Note, err error) error {
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, noteJSON{ID: note.ID, ThreadID: note.Thread.ID, URL: note.Thread.Path()})
}
