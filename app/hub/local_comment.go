package hub

import (
	"context"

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
func (h *Hub) Comment(ctx context.Context, actor model.Actor, ref ThreadRef, body string) (Note, error) {
	if input.Keyword(body) == "" {
		return Note{}, model.Invalid("body", "is required")
	}
	return h.writeNote(ctx, actor, ref, "", body)
}

var verdicts = map[string]model.Verdict{"APPROVE": model.Approved, "REQUEST_CHANGES": model.ChangesRequested, "COMMENT": model.Commented}

// Review reviews a local pull request. The event is APPROVE, REQUEST_CHANGES or COMMENT.
func (h *Hub) Review(ctx context.Context, actor model.Actor, ref ThreadRef, event, body string) (Note, error) {
	event, err := input.Choose("event", event, "APPROVE", "REQUEST_CHANGES", "COMMENT")
	if err != nil {
		return Note{}, err
	}
	return h.writeNote(ctx, actor, ref, verdicts[event], body)
}

func (h *Hub) writeNote(ctx context.Context, actor model.Actor, ref ThreadRef, verdict model.Verdict, body string) (Note, error) {
	body, err := input.ParseBody("body", body)
	if err != nil {
		return Note{}, err
	}
	n := note{verdict: verdict, body: body, mentions: markdown.Mentions(body)}
	return onThread(ctx, h, actor, ref, asReader, func(a act, thread model.Thread) (Note, error) {
		if err := a.save(&thread); err != nil {
			return Note{}, err
		}
		id, err := a.addNote(thread, n)
		return Note{ID: id, Thread: thread}, err
	})
}
