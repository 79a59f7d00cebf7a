package activity

import (
	"fmt"

	"belfry/app/model"
)

// AnnounceEnd announces that a thread was closed or merged. It does not announce the same
// again until ForgetClosing has been called. Saving the thread's state is left to the caller,
// because a forge's closing can arrive when the thread has already been reopened.
// Only the end of an issue or a pull request is news.
func (a Action) AnnounceEnd(thread model.Thread, end model.State) error {
	if !canEnd(thread) {
		return nil
	}
	added, err := a.tx.AnnounceState(a.ctx, thread.ID, end)
	if err != nil {
		return fmt.Errorf("record that thread %d was %s: %w", thread.ID, end, err)
	}
	if added == 0 {
		return a.RepeatEnd(thread, end)
	}
	return a.Emit(endOf(thread, end))
}

// RepeatEnd is for a closing or a merge that has been announced; see repeat.
func (a Action) RepeatEnd(thread model.Thread, end model.State) error {
	if !canEnd(thread) {
		return nil
	}
	return a.repeat(endOf(thread, end))
}

func canEnd(thread model.Thread) bool { return thread.Kind == model.Issue || thread.Kind == model.Pull }

func endOf(thread model.Thread, end model.State) model.Event {
	event := model.Event{Kind: model.IssueClosed, Thread: thread}
	if end == model.Merged {
		event.Kind = model.PullMerged
	} else if thread.Kind == model.Pull {
		event.Kind = model.PullClosed
	}
	return event
}

// ForgetClosing announces nothing. It forgets the last closing, so that the next one is announced.
func (a Action) ForgetClosing(thread model.Thread) error {
	return model.Wrap(a.tx.ForgetAnnouncedState(a.ctx, thread.ID, model.Closed), "record that thread %d was reopened", thread.ID)
}
