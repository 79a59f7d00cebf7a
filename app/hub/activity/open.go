package activity

import (
	"fmt"

	"belfry/app/model"
)

var description = model.TextID{Kind: model.DescriptionText}

func openingOf(thread model.Thread) model.Event {
	event := model.Event{Kind: model.IssueOpened, Thread: thread}
	switch thread.Kind {
	case model.Pull:
		event.Kind = model.PullOpened
	case model.Release:
		event.Kind = model.ReleasePublished
	case model.Issue:
	}
	return event
}

// Open announces an issue, a pull request or a release, once, and not while it
// is a draft. People whom the description mentions are notified at once, even of a draft.
func (a Action) Open(thread model.Thread, mentions model.Mentions) error {
	if thread.Kind == model.Release {
		mentions = nil
	} else if err := a.Subscribe(thread, thread.AuthorID, model.ReasonAuthor); err != nil {
		return err
	}
	if thread.IsDraft {
		return a.EditDescription(thread, mentions)
	}
	added, err := a.tx.AnnounceState(a.ctx, thread.ID, model.Open)
	if err != nil {
		return fmt.Errorf("record that thread %d was opened: %w", thread.ID, err)
	}
	if added == 0 {
		return a.EditDescription(thread, mentions)
	}
	named, err := a.mentioned(thread, description, mentions)
	if err != nil {
		return err
	}
	event := openingOf(thread)
	event.Details.Mentions = mentions
	return a.Emit(event, named...)
}

// EditDescription notifies the people whom the description mentions for the first time.
func (a Action) EditDescription(thread model.Thread, mentions model.Mentions) error {
	return a.echo(openingOf(thread), description, mentions)
}
