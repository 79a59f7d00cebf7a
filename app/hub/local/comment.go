package local

import (
	"context"

	"belfry/app/hub/access"
	"belfry/app/hub/activity"
	"belfry/app/input"
	"belfry/app/markdown"
	"belfry/app/model"
)

// Note is a comment or a review that has just been written.
type Note struct {
	ID     int64
	Thread model.Thread
}

// Comment comments on a local issue, pull request or discussion, or on a commit that has a thread.
func (l *Local) Comment(ctx context.Context, actor model.Actor, ref access.ThreadRef, body string) (Note, error) {
	note, err := parseComment(body)
	if err != nil {
		return Note{}, err
	}
	return onThread(ctx, l, actor, ref, asReader, commentable, func(a action, thread model.Thread) (Note, error) { return a.writeNote(thread, note) })
}

// Review reviews a local pull request. The event is APPROVE, REQUEST_CHANGES or COMMENT.
func (l *Local) Review(ctx context.Context, actor model.Actor, ref access.ThreadRef, event, body string, seen Seen) (Note, error) {
	verdict, err := input.ParseVerdict("event", event)
	if err != nil {
		return Note{}, err
	}
	note, err := parseNote(verdict, body)
	if err != nil {
		return Note{}, err
	}
	return onThread(ctx, l, actor, ref, asReader, onlyPulls, func(a action, pull model.Thread) (Note, error) {
		if pull.State != model.Open && note.Verdict == model.ChangesRequested {
			return Note{}, model.Invalid("state", "%s is %s, so it is too late to request changes", pull.Ref, pull.State)
		}
		if err := seen.checkHead(pull, "your review was not sent"); err != nil {
			return Note{}, err
		}
		return a.writeNote(pull, note)
	})
}

// parsedNote is a note with all that is worked out from its text, which is too slow for a transaction.
type parsedNote struct {
	activity.Note
	passages model.Passages
}

func parseComment(body string) (parsedNote, error) {
	body, err := input.ParseComment("body", body)
	if err != nil {
		return parsedNote{}, err
	}
	return parseNote("", body)
}

func parseNote(verdict model.Verdict, body string) (parsedNote, error) {
	body, err := input.ParseBody("body", body)
	if err != nil {
		return parsedNote{}, err
	}
	return parsedNote{activity.Note{Verdict: verdict, Body: body, Mentions: markdown.Mentions(body)}, markdown.Excerpts(body)}, nil
}

func (a action) writeNote(thread model.Thread, note parsedNote) (Note, error) {
	if err := a.touch(&thread); err != nil {
		return Note{}, err
	}
	return a.addNote(thread, note)
}

func (a action) addNote(thread model.Thread, note parsedNote) (Note, error) {
	id, err := a.AddNote(thread, note.Note)
	if err != nil {
		return Note{}, err
	}
	text := activity.Text{ID: model.TextID{Kind: model.CommentText, Number: id}, Author: a.Actor.ID, Passages: note.passages, At: a.At}
	if note.Verdict != "" {
		text.ID.Kind = model.ReviewText
	}
	return Note{ID: id, Thread: thread}, a.KeepExcerpt(thread, text)
}
