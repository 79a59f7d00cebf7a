package activity

import "belfry/app/model"

// AnnounceEnd announces that a thread was closed or merged, once until it is
// Reopened. The caller saves the state, which a forge may have moved on from.
func (a Action) AnnounceEnd(thread model.Thread, end model.State) error {
	if isNew, err := isNews(a.tx.AnnounceState(a.ctx, thread.ID, end)); err != nil || !isNew {
		return err
	}
	event := model.Event{Kind: model.IssueClosed, Thread: thread}
	if end == model.Merged {
		event.Kind = model.PullMerged
	} else if thread.Kind == model.Pull {
		event.Kind = model.PullClosed
	}
	return a.Emit(event)
}

// Reopened is silent, but makes the next closing news.
func (a Action) Reopened(thread model.Thread) error {
	return a.tx.ForgetAnnouncedState(a.ctx, thread.ID, model.Closed)
}
