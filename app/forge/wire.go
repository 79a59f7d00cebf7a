package forge

import (
	"cmp"

	"belfry/app/markdown"
	"belfry/app/model"
)

// These are the parts of a payload that Gitea writes as GitHub does. They leave out people, which it does not.

// WireRelease is a release.
type WireRelease struct {
	ID          int64  `json:"id"`
	TagName     string `json:"tag_name"`
	Name        string `json:"name"`
	Draft       bool   `json:"draft"`
	HTMLURL     string `json:"html_url"`
	CreatedAt   Time   `json:"created_at"`
	PublishedAt Time   `json:"published_at"`
}

// ThreadBy is the release's thread.
func (r WireRelease) ThreadBy(author Person) Thread {
	thread := Thread{
		Kind: model.Release, Number: r.ID, Ref: r.TagName, Title: cmp.Or(r.Name, r.TagName),
		State: model.Published, IsDraft: r.Draft, URL: r.HTMLURL, Author: author,
		CreatedAt: r.CreatedAt.Time, UpdatedAt: cmp.Or(r.PublishedAt.Time, r.CreatedAt.Time),
	}
	if r.Draft {
		thread.State = model.Open
	}
	return thread
}

// WireComment is a comment.
type WireComment struct {
	ID        int64  `json:"id"`
	Body      string `json:"body"`
	HTMLURL   string `json:"html_url"`
	CreatedAt Time   `json:"created_at"`
	UpdatedAt Time   `json:"updated_at"`
}

// Note is the comment as a change holds it.
func (c WireComment) Note() Note {
	return Note{ID: c.ID, URL: c.HTMLURL, Body: c.Body, Mentions: markdown.Mentions(c.Body)}
}

// Change is what a webhook with this action says of the comment.
func (c WireComment) Change(action string, thread Thread, edit *WireEdit) Change {
	change := Change{Action: Seen, Thread: thread, Note: c.Note()}
	switch action {
	case "created":
		change.Action, change.At = Commented, c.CreatedAt.Time
	case "edited":
		change.Action, change.At = CommentEdited, c.UpdatedAt.Time
		change.PriorMentions = edit.PriorMentions(change.Note.Mentions)
	case "deleted":
		change.Action = CommentDeleted
	}
	return change
}

// Posted is the change for a comment that its author has just sent through Belfry.
func (c WireComment) Posted(repo Repo, thread Thread, author Person) Change {
	return Change{Action: Commented, Repo: repo, Thread: thread, Actor: author, At: c.CreatedAt.Time, Note: c.Note()}
}

// WireEdit has a text as it was before an edit. It is nil if the edit left that text alone.
type WireEdit struct {
	From string `json:"from"`
}

// PriorMentions are those in the text before the edit.
func (e *WireEdit) PriorMentions(current model.Mentions) model.Mentions {
	if e == nil {
		return current
	}
	return markdown.Mentions(e.From)
}

// WireFile is a file that a pull request changes.
type WireFile struct {
	Name      string `json:"filename"`
	OldName   string `json:"previous_filename"`
	Status    string `json:"status"`
	Additions int64  `json:"additions"`
	Deletions int64  `json:"deletions"`
}

// Any other status, such as "changed", counts as modified.
var fileChanges = map[string]model.FileChange{
	"added": model.FileAdded, "copied": model.FileAdded, "renamed": model.FileRenamed, "removed": model.FileDeleted, "deleted": model.FileDeleted,
}

// File is the file as a Diff lists it. The original of a copy has not changed, so its name is left out.
func (f WireFile) File() model.ChangedFile {
	file := model.ChangedFile{Path: f.Name, Change: cmp.Or(fileChanges[f.Status], model.FileModified), Additions: f.Additions, Deletions: f.Deletions}
	if file.Change == model.FileRenamed {
		file.OldPath = f.OldName
	}
	return file
}

// WireReply is the request that posts a comment or, with an event, a review.
type WireReply struct {
	Body     string `json:"body,omitzero"`
	Event    string `json:"event,omitzero"`
	CommitID string `json:"commit_id,omitzero"`
}
