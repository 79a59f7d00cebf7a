package activity

import "belfry/app/model"

// Description identifies a thread's description among its texts.
var Description = model.TextID{Kind: model.DescriptionText}

var openings = map[model.ThreadKind]model.EventKind{
	model.Issue: model.IssueOpened, model.Pull: model.PullOpened, model.Release: model.ReleasePublished, model.Discussion: model.DiscussionOpened,
}

func openingOf(thread model.Thread) model.Event {
	return model.Event{Kind: openings[thread.Kind], Thread: thread, Text: Description}
}

// Open announces an issue, a pull request, a discussion or a release, once, and not while it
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
	isNews, err := a.recordOpening(thread)
	if err != nil {
		return err
	}
	event := openingOf(thread)
	event.Details.Mentions = mentions
	if !isNews {
		return a.repeatText(event, Description)
	}
	named, err := a.mentioned(thread, Description, mentions)
	if err != nil {
		return err
	}
	return a.Emit(event, named...)
}

func (a Action) wasOpened(thread model.Thread) (bool, error) {
	was, err := a.tx.HasAnnouncedState(a.ctx, thread.ID, model.Open)
	return was, model.Wrap(err, "check whether thread %d has been announced", thread.ID)
}

func (a Action) recordOpening(thread model.Thread) (isNews bool, err error) {
	added, err := a.tx.AnnounceState(a.ctx, thread.ID, model.Open)
	return added > 0, model.Wrap(err, "record that thread %d was opened", thread.ID)
}

// EditDescription notifies the people whom the description mentions for the first time.
func (a Action) EditDescription(thread model.Thread, mentions model.Mentions) error {
	return a.echo(openingOf(thread), Description, mentions)
}
