package forge

import (
	"slices"

	"belfry/app/markdown"
	"belfry/app/model"
)

// CutExcerpts gives changes with the passages of their texts, if their connection keeps excerpts.
// It parses Markdown, so call it outside any transaction.
func CutExcerpts(connection model.Connection, changes []Change) []Change {
	if !connection.KeepsExcerpts {
		return WithoutExcerpts(changes)
	}
	// Each change of a history has the description again, and the last has all the notes.
	known := map[string]model.Passages{}
	cut := func(body string) model.Passages {
		if known[body] == nil {
			known[body] = markdown.Excerpts(body)
		}
		return known[body]
	}
	return model.Map(changes, func(c Change) Change {
		if c.hasDescription() {
			c.Thread.Passages = cut(c.Thread.Body)
		}
		if c.hasNote() {
			c.Note.Passages = cut(c.Note.Body)
		}
		c.Notes = slices.Clone(c.Notes)
		for i, note := range c.Notes {
			c.Notes[i].Passages = cut(note.Body)
		}
		return c
	})
}

// WithoutExcerpts undoes CutExcerpts.
func WithoutExcerpts(changes []Change) []Change {
	return model.Map(changes, func(c Change) Change {
		c.Thread.Passages, c.Note.Passages, c.Notes = nil, nil, nil
		return c
	})
}

// hasDescription tells whether Thread.Body can be trusted. Only an edit or a history shows that it is empty, and not just left out.
func (c Change) hasDescription() bool {
	isOfKind := c.Thread.Kind == model.Issue || c.Thread.Kind == model.Pull || c.Thread.Kind == model.Discussion
	return isOfKind && !c.HasSequel && (c.Thread.Body != "" || c.Action == Edited || c.Comments != nil)
}

func (c Change) hasNote() bool {
	return c.Action == Commented || c.Action == CommentEdited || c.Action == LineCommented || c.Action == Reviewed
}
