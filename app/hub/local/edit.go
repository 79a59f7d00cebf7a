package local

import (
	"context"
	"fmt"

	"belfry/app/hub/access"
	"belfry/app/hub/activity"
	"belfry/app/input"
	"belfry/app/markdown"
	"belfry/app/model"
)

// ThreadEdit is a change to an issue, a pull request or a discussion. What is nil stays as it is.
type ThreadEdit struct {
	Title     *string
	Body      *string
	State     *string
	Assignees *[]string // all of them: whoever is not listed is unassigned
	HeadSHA   *string
	IsDraft   *bool
	Facts     Facts
	Seen      Seen
}

// EditThread edits, closes or reopens a local thread, or marks a pull request ready or moves its head.
func (l *Local) EditThread(ctx context.Context, actor model.Actor, ref access.ThreadRef, edit ThreadEdit) (model.Thread, error) {
	var body string
	if edit.Body != nil {
		var err error
		if body, err = input.ParseBody("body", *edit.Body); err != nil {
			return model.Thread{}, err
		}
	}
	mentions, passages := markdown.Mentions(body), markdown.Excerpts(body)

	return onThread(ctx, l, actor, ref, asAuthorOrWriter, editable, func(a action, old model.Thread) (model.Thread, error) {
		edit, err := a.ownChanges(old, edit)
		if err != nil {
			return old, err
		}
		thread, err := edit.applyTo(old)
		if err != nil {
			return thread, err
		}
		if err := a.touch(&thread); err != nil {
			return thread, err
		}
		if edit.Body == nil {
			mentions = nil
		} else if err := a.replaceDescription(thread, body, mentions, passages); err != nil {
			return thread, err
		}
		if err := a.announceWithFacts(old, thread, edit.Facts, mentions); err != nil {
			return thread, err
		}
		if edit.Assignees == nil {
			return thread, nil
		}
		return thread, a.replaceAssignees(thread, *edit.Assignees)
	})
}

func (a action) replaceDescription(thread model.Thread, body string, mentions model.Mentions, passages model.Passages) error {
	if err := a.tx.SetDescription(a.ctx, thread.ID, body); err != nil {
		return fmt.Errorf("store the description of thread %d: %w", thread.ID, err)
	}
	if err := a.KeepMentions(thread, activity.Description, mentions); err != nil {
		return err
	}
	return a.keepDescriptionExcerpt(thread, passages)
}

// ownChanges narrows an edit to what the person changed, and refuses it if someone else has changed the same.
func (a action) ownChanges(thread model.Thread, edit ThreadEdit) (ThreadEdit, error) {
	description, err := a.tx.ThreadDescription(a.ctx, thread.ID)
	if err != nil {
		return edit, fmt.Errorf("read the description of thread %d: %w", thread.ID, err)
	}
	if edit.Title, err = edit.Seen.change("title", "title", edit.Title, thread.Title); err != nil {
		return edit, err
	}
	if edit.Body, err = edit.Seen.change("body", "description", edit.Body, description); err != nil {
		return edit, err
	}
	if edit.HeadSHA == nil || input.Keyword(*edit.HeadSHA) == thread.HeadSHA {
		return edit, nil
	}
	return edit, edit.Seen.checkHead(thread, "nothing was saved")
}

func (e ThreadEdit) applyTo(thread model.Thread) (_ model.Thread, err error) {
	if thread, err = e.Facts.applyTo(thread); err != nil {
		return thread, err
	}
	if e.Title != nil {
		if thread.Title, err = input.ParseLine("title", *e.Title); err != nil {
			return thread, err
		}
	}
	if e.HeadSHA != nil && thread.Kind == model.Pull {
		if thread.HeadSHA, err = parseHead("head_sha", *e.HeadSHA); err != nil {
			return thread, err
		}
	}
	if e.IsDraft != nil && thread.Kind == model.Pull {
		thread.IsDraft = *e.IsDraft
	}
	if e.State == nil {
		return thread, nil
	}
	state, err := input.Choose("state", *e.State, model.Open, model.Closed)
	if err != nil {
		return thread, err
	}
	if thread.State != model.Merged {
		thread.State = state
	} else if state == model.Open {
		return thread, model.Invalid("state", "%s is merged and cannot be reopened", thread.Ref)
	}
	return thread, nil
}

// announceWithFacts stores the paths first, so that rules judge the edit's events by them.
func (a action) announceWithFacts(old, thread model.Thread, facts Facts, mentions model.Mentions) error {
	hasNewPaths, err := a.savePaths(thread, facts)
	if err != nil {
		return err
	}
	if err := a.announceEdit(old, thread, mentions); err != nil {
		return err
	}
	if err := a.RuleOnChange(old, thread); err != nil || !hasNewPaths {
		return err
	}
	return a.FollowPaths(thread)
}

func (a action) announceEdit(old, thread model.Thread, mentions model.Mentions) error {
	// Open announces a draft that has just become ready. For any other thread it notifies only
	// the people whom the edit newly mentions.
	if err := a.Open(thread, mentions); err != nil {
		return err
	}
	if old.IsDraft && !thread.IsDraft && thread.State == model.Open {
		if err := a.Ready(thread); err != nil {
			return err
		}
	}
	if thread.HeadSHA != old.HeadSHA {
		if err := a.PushHead(thread.Repo, thread.HeadSHA); err != nil {
			return err
		}
	}
	switch {
	case thread.State == model.Closed:
		return a.AnnounceEnd(thread, model.Closed)
	case old.State == model.Closed:
		if err := a.ForgetClosing(thread); err != nil {
			return err
		}
	}
	return a.AnnounceHead(thread)
}
