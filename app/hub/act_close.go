package hub

import "belfry/app/model"

// announceEnd announces that a thread was closed or merged, once until it is
// reopened. The caller saves the state, which a forge may have moved on from.
func (a act) announceEnd(thread model.Thread, end model.State) error {
	if isNew, err := a.isNews(thread, string(end)); err != nil || !isNew {
		return err
	}
	event := model.Event{Kind: model.IssueClosed, Thread: thread}
	if end == model.Merged {
		event.Kind = model.PullMerged
	} else if thread.Kind == model.Pull {
		event.Kind = model.PullClosed
	}
	return a.emit(event)
}

// reopened is silent, but makes the next closing news.
func (a act) reopened(thread model.Thread) error {
	return a.tx.ForgetAnnouncement(a.ctx, thread.ID, string(model.Closed))
}
