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

// Comment comments on a local issue or pull request.
func (l *Local) Comment(ctx context.Context, actor model.Actor, ref access.ThreadRef, body string) (Note, error) {
	if input.Keyword(body) == "" {
		return Note{}, model.Invalid("body", "is required")
	}
	return l.writeNote(ctx, actor, ref, "", body)
}

var verdicts = map[string]model.Verdict{"APPROVE": model.Approved, "REQUEST_CHANGES": model.ChangesRequested, "COMMENT": model.Commented}

// Review reviews a local pull request. The event is APPROVE, REQUEST_CHANGES or COMMENT.
func (l *Local) Review(ctx context.Context, actor model.Actor, ref access.ThreadRef, event, body string) (Note, error) {
	event, err := input.Choose("event", event, "APPROVE", "REQUEST_CHANGES", "COMMENT")
	if err != nil {
		return Note{}, err
	}
	return l.writeNote(ctx, actor, ref, verdicts[event], body)
}

func (l *Local) writeNote(ctx context.Context, actor model.Actor, ref access.ThreadRef, verdict model.Verdict, body string) (Note, error) {
	body, err := input.ParseBody("body", body)
	if err != nil {
		return Note{}, err
	}
	n := activity.Note{Verdict: verdict, Body: body, Mentions: markdown.Mentions(body)}
	return onThread(ctx, l, actor, ref, asReader, func(a action, thread model.Thread) (Note, error) {
		if err := a.touch(&thread); err != nil {
			return Note{}, err
		}
		id, err := a.AddNote(thread, n)
		return Note{ID: id, Thread: thread}, err
	})
}
