package hub

import "belfry/app/model"

// The facts that are announced once per thread.
const (
	openedFact     = "opened"
	descriptionKey = "description"
)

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

// open announces an issue, a pull request or a release, once, and not while it
// is a draft. The mentioned hear at once in any case.
func (a act) open(thread model.Thread, mentions model.Mentions) error {
	if thread.Kind == model.Release {
		mentions = nil
	} else if err := a.subscribe(thread, thread.AuthorID, model.ReasonAuthor); err != nil {
		return err
	}
	if thread.IsDraft {
		return a.editDescription(thread, mentions)
	}
	isNew, err := a.isNews(thread, openedFact)
	if err != nil {
		return err
	}
	if !isNew {
		return a.editDescription(thread, mentions)
	}
	named, err := a.newlyMentioned(thread, descriptionKey, mentions)
	if err != nil {
		return err
	}
	return a.emit(openingOf(thread), named...)
}

// editDescription tells those whom the description did not mention before.
func (a act) editDescription(thread model.Thread, mentions model.Mentions) error {
	return a.echo(openingOf(thread), descriptionKey, mentions)
}
