package gitlab

import (
	"cmp"

	"belfry/app/forge"
	"belfry/app/markdown"
	"belfry/app/model"
)

type noteHook struct {
	EventType  string  `json:"event_type"`
	User       user    `json:"user"`
	Project    project `json:"project"`
	Attributes struct {
		ID        int64      `json:"id"`
		Action    string     `json:"action"`
		Note      string     `json:"note"`
		URL       string     `json:"url"`
		AuthorID  int64      `json:"author_id"`
		System    bool       `json:"system"`
		Internal  bool       `json:"internal"`
		CreatedAt forge.Time `json:"created_at"`
		UpdatedAt forge.Time `json:"updated_at"`
	} `json:"object_attributes"`
	Issue        *issuable `json:"issue"`
	MergeRequest *issuable `json:"merge_request"`
	Commit       *commit   `json:"commit"`
}

func (h noteHook) changes() (string, []forge.Change) {
	note := h.Attributes
	change := forge.Change{Action: forge.Commented, Repo: h.Project.repo(), Actor: h.User.person(), At: wholeSecond(note.CreatedAt)}
	switch {
	case note.System || h.Project.ID == 0:
		return note.Action, nil
	case h.MergeRequest != nil:
		change.Thread = h.MergeRequest.thread(model.Pull)
	case h.Issue != nil:
		change.Thread = h.Issue.thread(model.Issue)
	case h.Commit != nil:
		change.Thread = h.Commit.thread()
	default: // on a snippet or a wiki page
		return note.Action, nil
	}
	change.Note = forge.Note{
		ID: note.ID, URL: note.URL, Body: note.Note, Mentions: markdown.Mentions(note.Note),
		// On a thread that is not confidential, only an internal note is sent as a confidential_note.
		IsInternal: note.Internal || h.EventType == "confidential_note" && !change.Thread.IsConfidential,
	}
	if note.Action == "update" {
		change.Action, change.At = forge.CommentEdited, note.UpdatedAt.Time
		change.Note.Writing = forge.Writing{Author: byID(note.AuthorID), At: wholeSecond(note.CreatedAt)}
	} else {
		change.Actor.ID = cmp.Or(change.Actor.ID, note.AuthorID) // old versions send no user.id
	}
	return note.Action, []forge.Change{change}
}
